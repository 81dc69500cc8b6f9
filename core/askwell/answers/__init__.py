"""From a question and an index to ranked answers with evidence."""
