"""Format 4: the queries over tables that people have corrected."""

from sqlite_utils import Database, Migrations

migrations = Migrations("table queries")


@migrations()
def keep_corrected_queries(db: Database) -> None:
    # `document` and `anchor` are as in `table_headers`. `query` is JSON; see `answers.tables.query`.
    db.execute("""
        CREATE TABLE table_queries (
            id INTEGER PRIMARY KEY,
            question TEXT NOT NULL,
            document TEXT NOT NULL,
            anchor TEXT NOT NULL,
            query TEXT NOT NULL,
            person TEXT NOT NULL,
            at TEXT NOT NULL
        )""")
    db.execute("""CREATE TRIGGER query_corrected AFTER INSERT ON table_queries BEGIN
        INSERT OR IGNORE INTO judged_documents VALUES (new.document); END""")
