"""Hits, their snippets, and the files that they are exchanged in."""
