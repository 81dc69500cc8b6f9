"""spaCy's parses, and the entities and coreference read off them."""
