"""The positional index, its query language and its scoring."""
