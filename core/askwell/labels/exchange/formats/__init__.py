"""One module for each tool's format."""
