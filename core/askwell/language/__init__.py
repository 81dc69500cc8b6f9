"""What Askwell knows of English: words, parses, WordNet and the neural models."""
