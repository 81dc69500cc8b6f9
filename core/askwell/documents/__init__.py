"""Files become documents, and documents are kept in the project."""
