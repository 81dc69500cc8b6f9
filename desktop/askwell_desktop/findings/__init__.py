"""The list of what was kept, to order, annotate, open and export."""
