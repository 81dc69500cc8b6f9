"""What a text is made of: its blocks, its passages, and the sentences that a model is shown."""
