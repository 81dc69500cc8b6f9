"""How much one file may ask of the computer. Past these it is refused at once."""

MEGABYTE = 1_000_000
FILE_BYTES = 500 * MEGABYTE
UNPACKED_BYTES = 500 * MEGABYTE
"""What a gzipped file, or a zipped format such as DOCX, may grow to."""
DOCUMENT_CHARACTERS = 50_000_000
TABLE_CELLS = 5_000_000
NESTING = 250
"""Elements inside elements."""
ATTACHMENT_NESTING = 5
READING_MEMORY = 4000 * MEGABYTE
READING_MEMORY_PER_BYTE = 16
READING_SECONDS = 60
READING_SECONDS_PER_MEGABYTE = 20


def reading_memory(size: int) -> int:
    return READING_MEMORY + READING_MEMORY_PER_BYTE * size


def reading_seconds(size: int) -> float:
    """How long a reader in a worker may go without finishing the file, a page or a message."""
    return READING_SECONDS + READING_SECONDS_PER_MEGABYTE * size / MEGABYTE
