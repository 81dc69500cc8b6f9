"""Words, sentences, dates, numbers and names, found by rule."""
