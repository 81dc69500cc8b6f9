"""HTML, Markdown, EPUB, XML and TREC text."""
