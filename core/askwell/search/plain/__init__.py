"""Queries as people type them into a search box."""
