"""Importing and exporting questions, labels and models."""
