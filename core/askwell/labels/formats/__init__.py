"""The exchange formats. Each module reads its files as items in Askwell's own JSON, and writes records."""
