"""Linear models, the one trainer, and weights on disk."""
