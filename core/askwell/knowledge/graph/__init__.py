"""The graph as it is stored, corrected, imported and exported."""
