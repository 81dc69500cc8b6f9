"""The scorers, which give features to sentences and candidates."""
