"""Format 4: extraction sheets."""

from sqlite_utils import Database, Migrations

migrations = Migrations("sheets")


@migrations()
def create_sheets(db: Database) -> None:
    # `within` is a JSON list of documents, files and folders, and empty for all the documents.
    db.execute("CREATE TABLE sheets (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, within TEXT NOT NULL)")
    db.execute("""
        CREATE TABLE sheet_columns (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            sheet INTEGER NOT NULL,
            position INTEGER NOT NULL,
            name TEXT NOT NULL,
            question TEXT NOT NULL,
            answer_type TEXT NOT NULL
        )""")
    # What a person confirmed. `document` is an identity, and an empty `text` says that it has no such value.
    # `start` and `end` are as they were then, and `context` is the paragraph, if the value was pointed at.
    # `version` is a digest of the document's words.
    db.execute("""
        CREATE TABLE sheet_cells (
            id INTEGER PRIMARY KEY,
            sheet_column INTEGER NOT NULL,
            document TEXT NOT NULL,
            text TEXT NOT NULL,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL,
            context TEXT NOT NULL,
            context_start INTEGER NOT NULL,
            version TEXT NOT NULL,
            person TEXT NOT NULL,
            at TEXT NOT NULL
        )""")
    db.execute("CREATE INDEX sheet_cells_by_column ON sheet_cells (sheet_column, document)")
    db.execute("""CREATE TRIGGER cell_confirmed AFTER INSERT ON sheet_cells BEGIN
        INSERT OR IGNORE INTO judged_documents VALUES (new.document); END""")
    # Derived. `reading` stands for a question and the models that read for it; see `answers.sheets.storage`.
    db.execute("""
        CREATE TABLE sheet_candidates (
            reading TEXT NOT NULL,
            document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
            is_rough INTEGER NOT NULL,
            candidates BLOB NOT NULL,
            PRIMARY KEY (reading, document)
        )""")
    db.execute("CREATE INDEX sheet_candidates_by_document ON sheet_candidates (document)")
