"""The positional index: its segments, its layers, and a snapshot to search."""
