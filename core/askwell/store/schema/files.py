"""Tables of the files and folders that documents come from."""

from sqlite_utils import Database, Migrations

migrations = Migrations("files")


@migrations()
def create_files(db: Database) -> None:
    # `stamp` (size and times) and `digest` are those last read. A `waiting` file is read again anyway.
    db.execute("""
        CREATE TABLE files (
            path TEXT PRIMARY KEY,
            state TEXT NOT NULL,
            stamp TEXT NOT NULL,
            digest TEXT NOT NULL,
            device TEXT NOT NULL,
            problem TEXT NOT NULL,
            note TEXT NOT NULL
        )""")
    # A folder that is not `watched` was removed from inside one that is.
    db.execute("CREATE TABLE folders (path TEXT PRIMARY KEY, watched INTEGER NOT NULL)")
    db.execute("""
        CREATE TABLE removed_records (
            path TEXT NOT NULL REFERENCES files ON DELETE CASCADE,
            name TEXT NOT NULL,
            PRIMARY KEY (path, name)
        )""")
