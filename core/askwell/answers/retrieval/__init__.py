"""From a question to sentences, and from those to candidate answers."""
