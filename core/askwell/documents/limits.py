"""How much one file may ask of the computer. Past these it is refused at once."""

MEGABYTE = 1_000_000
FILE_BYTES = 500 * MEGABYTE
UNPACKED_BYTES = 500 * MEGABYTE
"""What a gzipped file, or the text parts of a zipped format such as DOCX, may grow to."""
DOCUMENT_CHARACTERS = 50_000_000
TABLE_CELLS = 5_000_000
NESTING = 250
"""Elements inside elements."""
ATTACHMENT_NESTING = 5
READING_SECONDS = 120
"""How long the reader of a binary format may work on one file, before the time allowed for its size."""
READING_SECONDS_PER_MEGABYTE = 60
