"""Entities, their facts, and what follows from them."""
