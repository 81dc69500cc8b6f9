"""Ranked answers with their evidence and reasons."""
