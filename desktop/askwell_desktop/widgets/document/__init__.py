"""The view of a document that every page shares."""
