"""Active learning: which questions to label next."""
