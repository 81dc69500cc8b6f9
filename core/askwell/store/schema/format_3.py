"""Format 3: documents have blocks and grids, a table's headers can be corrected, and a label can give a form."""

from sqlite_utils import Database, Migrations

migrations = Migrations("format 3")


@migrations()
def keep_structure(db: Database) -> None:
    # JSON, or empty for a document that has none; see `documents.structure.storage`.
    db.execute("ALTER TABLE documents ADD COLUMN structure TEXT NOT NULL DEFAULT ''")
    db.execute("CREATE INDEX structured_documents ON documents (name) WHERE structure != ''")
    # The edition of the readers that last read the file. One that an earlier edition read is read again.
    db.execute("ALTER TABLE files ADD COLUMN edition INTEGER NOT NULL DEFAULT 0")
    # `document` is an identity, and `anchor` stands for one of its tables; see `documents.tables.corrections`.
    db.execute("""
        CREATE TABLE table_headers (
            id INTEGER PRIMARY KEY,
            document TEXT NOT NULL,
            anchor TEXT NOT NULL,
            header_rows INTEGER NOT NULL,
            header_columns INTEGER NOT NULL
        )""")
    db.execute("CREATE INDEX table_headers_by_document ON table_headers (document)")
    db.execute("""CREATE TRIGGER table_corrected AFTER INSERT ON table_headers BEGIN
        INSERT OR IGNORE INTO judged_documents VALUES (new.document); END""")


@migrations()
def label_the_form(db: Database) -> None:
    db.execute("ALTER TABLE labels ADD COLUMN form TEXT")
    # Undo writes a row back whole, so the rows that the history keeps need the column too.
    db.execute("""UPDATE step_changes
        SET before = iif(json_valid(before), json_set(before, '$.form', NULL), before),
            after = iif(json_valid(after), json_set(after, '$.form', NULL), after)
        WHERE table_name = 'labels'""")
