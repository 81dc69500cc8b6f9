"""Format 4: the findings that a person keeps."""

from sqlite_utils import Database, Migrations

migrations = Migrations("findings")


@migrations()
def create_findings(db: Database) -> None:
    # They are listed by `position`. `document` is an identity, or empty for a fact that no document states.
    # `quotation_start`, `start` and `end` are as when it was kept. `anchor` is JSON; see `findings.anchors`.
    db.execute("""
        CREATE TABLE findings (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            position REAL NOT NULL,
            heading TEXT NOT NULL,
            note TEXT NOT NULL,
            answer TEXT NOT NULL,
            basis TEXT NOT NULL,
            person TEXT NOT NULL,
            at TEXT NOT NULL,
            document TEXT NOT NULL,
            title TEXT NOT NULL,
            page INTEGER,
            date TEXT,
            quotation TEXT NOT NULL,
            quotation_start INTEGER NOT NULL,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL,
            headers TEXT NOT NULL,
            rows_left_out INTEGER NOT NULL,
            anchor TEXT NOT NULL
        )""")
    db.execute("CREATE INDEX findings_by_document ON findings (document)")
    db.execute("""CREATE TRIGGER finding_kept AFTER INSERT ON findings BEGIN
        INSERT OR IGNORE INTO judged_documents VALUES (new.document); END""")
