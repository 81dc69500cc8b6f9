"""How a question is read: informer span, answer type, ground constants, follow-ups."""
