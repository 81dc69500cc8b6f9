"""Classifying a question by the type of its answer."""
