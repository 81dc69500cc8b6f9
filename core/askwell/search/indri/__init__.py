"""Indri's query language: its syntax, its patterns and its scores."""
