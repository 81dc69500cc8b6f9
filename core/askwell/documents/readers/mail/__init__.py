"""Mail: each message is a document, and so is each attachment that has a reader."""
