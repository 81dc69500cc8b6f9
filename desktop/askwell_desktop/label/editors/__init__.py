"""The three things to say about a question: how to read it, its ground constants, and which answer is right."""
