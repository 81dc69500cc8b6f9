"""Format 2: documents have identities, and all that a person says is in tables that the journal can undo."""

from sqlite_utils import Database, Migrations

migrations = Migrations("format 2")


@migrations()
def give_documents_identities(db: Database) -> None:
    # `identity` is the name that the document first had. `verdicts.document` and `asked.document` hold it.
    # `part` is its place in its file, and `state` is 'present', 'removed' or 'gone'; see `documents.identities`.
    db.execute("""
        CREATE TABLE identities (
            identity TEXT PRIMARY KEY,
            name TEXT NOT NULL,
            path TEXT NOT NULL,
            part TEXT,
            fingerprint TEXT NOT NULL,
            state TEXT NOT NULL
        )""")
    db.execute("CREATE INDEX identities_by_name ON identities (name)")
    db.execute("CREATE INDEX identities_by_path ON identities (path)")
    # An undo or a backup can bring a verdict back, so a document that ever had one keeps its identity for good.
    db.execute("CREATE TABLE judged_documents (identity TEXT PRIMARY KEY)")
    db.execute("""CREATE TRIGGER document_judged AFTER INSERT ON verdicts BEGIN
        INSERT OR IGNORE INTO judged_documents VALUES (new.document); END""")
    db.execute("""INSERT INTO judged_documents SELECT document FROM verdicts
        UNION SELECT json_extract(after, '$.document') FROM step_changes
        WHERE table_name = 'verdicts' AND after != ''""")
    part = "iif(substr(name, 1, length(path)) = path, substr(name, length(path) + 1), '#' || name)"
    db.execute(f"INSERT INTO identities SELECT name, name, path, {part}, '', 'present' FROM documents")
    for identity in ("name", "path || '#' || name"):
        db.execute(f"""
            INSERT OR IGNORE INTO identities SELECT {identity}, name, path, {part}, '', 'removed' FROM removed_records r
            WHERE NOT EXISTS (SELECT 1 FROM identities WHERE name = r.name AND path = r.path)""")
    db.execute("ALTER TABLE asked ADD COLUMN document TEXT")

    # A `named` file was added on its own. One that is `gone` is remembered in case it turns up again.
    db.execute("ALTER TABLE files ADD COLUMN named INTEGER NOT NULL DEFAULT 0")
    db.execute("ALTER TABLE files ADD COLUMN gone INTEGER NOT NULL DEFAULT 0")
    db.execute("ALTER TABLE files ADD COLUMN inode TEXT NOT NULL DEFAULT ''")
    # The next rescan looks for keys in the small files, and takes the fingerprints of the removed records.
    db.execute("UPDATE files SET stamp = '' WHERE CAST(stamp AS INTEGER) <= 32000")
    db.execute("""UPDATE files SET stamp = '', digest = ''
        WHERE state = 'added' AND path IN (SELECT path FROM removed_records)""")
    db.execute("DROP TABLE removed_records")
    # Names that a verdict or a correction keeps, and that came from a document which was removed.
    db.execute("CREATE TABLE removed_names (document TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (document, name))")


@migrations()
def journal_the_graph_and_searches(db: Database) -> None:
    # These two go by words, not ids, so they mean the same in a backup. `claims` and `names` are made to agree.
    db.execute("""
        CREATE TABLE fact_verdicts (
            id INTEGER PRIMARY KEY,
            head TEXT NOT NULL,
            relation TEXT NOT NULL,
            tail TEXT NOT NULL,
            accepted INTEGER NOT NULL
        )""")
    db.execute("""
        INSERT INTO fact_verdicts SELECT NULL, h.text, r.text, t.text, origin FROM claims c
        JOIN names h ON h.id = head JOIN relations r ON r.id = relation JOIN names t ON t.id = tail
        WHERE origin IN (0, 1) ORDER BY c.id""")
    # `entity` is the leading name of the entity in which a person `placed` the name.
    db.execute("""
        CREATE TABLE entity_corrections (
            id INTEGER PRIMARY KEY,
            name TEXT NOT NULL,
            entity TEXT,
            placed INTEGER NOT NULL,
            label TEXT
        )""")
    db.execute("""
        INSERT INTO entity_corrections SELECT NULL, n.text, iif(n.placed, e.text, NULL), n.placed, n.label
        FROM names n LEFT JOIN names e ON e.id = n.entity WHERE n.placed OR n.label IS NOT NULL""")
    db.execute("CREATE TABLE saved_searches (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, request TEXT NOT NULL)")
    db.execute("""INSERT INTO saved_searches SELECT NULL, key, value
        FROM json_each((SELECT value FROM settings WHERE key = 'saved_searches'))""")
    db.execute("DELETE FROM settings WHERE key = 'saved_searches'")
