"""A PDF's pages as they are printed."""
