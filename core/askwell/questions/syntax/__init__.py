"""A question's tokens, its head word and its relation."""
