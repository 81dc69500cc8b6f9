"""Entities and relations from the text."""
