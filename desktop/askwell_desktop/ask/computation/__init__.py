"""The work behind a computed answer: its query, to correct, over its table."""
