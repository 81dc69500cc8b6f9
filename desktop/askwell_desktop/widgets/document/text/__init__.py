"""A document's stored text, set as headings, lists and grids."""
