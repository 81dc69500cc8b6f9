"""Retraining the models on the labels, and their versions."""
