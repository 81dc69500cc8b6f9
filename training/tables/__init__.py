"""Rebuilds the ranker of queries over tables: `python -m training.tables`."""
