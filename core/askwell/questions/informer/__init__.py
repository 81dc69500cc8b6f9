"""Finding the informer span: the words that say what kind of thing is wanted."""
