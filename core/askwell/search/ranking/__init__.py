"""Retrieval models and filters that plain and Indri queries share."""
