"""The Extract page: sheets of documents by questions, and the findings that were kept."""
