"""Tables of the documents and the project's settings."""

from sqlite_utils import Database, Migrations

migrations = Migrations("documents")


@migrations()
def create_documents(db: Database) -> None:
    db.execute("CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL)")
    # A row never changes and its id is never reused, so whatever is derived from an id stays true.
    # The long columns come last: SQLite reads a row from its start.
    db.execute("""
        CREATE TABLE documents (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL UNIQUE,
            path TEXT NOT NULL,
            digest TEXT NOT NULL,
            title TEXT NOT NULL,
            length INTEGER NOT NULL,
            fields TEXT NOT NULL,
            links TEXT NOT NULL,
            extents TEXT NOT NULL,
            text TEXT NOT NULL
        )""")
    db.execute("CREATE INDEX documents_by_path ON documents (path)")
    db.execute("""
        CREATE TABLE annotations (
            document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL,
            parse BLOB NOT NULL,
            PRIMARY KEY (document, start)
        )""")
    db.execute("CREATE TABLE annotated (document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE)")
