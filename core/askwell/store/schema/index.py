"""The index's manifest."""

from sqlite_utils import Database, Migrations

migrations = Migrations("index")


@migrations()
def create_segments(db: Database) -> None:
    # Files in the cache folder. Which of their documents still count follows from the documents table alone.
    db.execute("CREATE TABLE segments (name TEXT PRIMARY KEY, layer TEXT NOT NULL, checksum INTEGER NOT NULL)")
