"""The visible text of a web page. Markdown, EPUB and mail are read through this too."""
