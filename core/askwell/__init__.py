"""Answers questions from your own documents, shows how, and learns from your corrections."""
