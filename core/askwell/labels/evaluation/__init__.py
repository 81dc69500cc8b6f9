"""Measuring the models against the labels."""
