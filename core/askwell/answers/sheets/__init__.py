"""Extraction sheets: the same questions put to many documents, each column learning from its corrections."""
