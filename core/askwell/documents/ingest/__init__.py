"""From files on disk to stored documents: scanning, following changes, reading and writing."""
