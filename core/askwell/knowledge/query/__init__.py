"""Browsing and searching the graph."""
