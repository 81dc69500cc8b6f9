"""Tables of the graph: names, where they are mentioned, what is claimed of them, and what people decided."""

from sqlite_utils import Database, Migrations

migrations = Migrations("knowledge")

_DOCUMENT = "REFERENCES documents ON DELETE CASCADE"


@migrations()
def create_knowledge(db: Database) -> None:
    # Names with one `entity`, which is the id of the leading one, are aliases. `placed` is 1 for a name that a person
    # merged, and 2 for one split off. `label` is a type that a person gave.
    # `spread` is one that came to it through the graph.
    db.execute("""
        CREATE TABLE names (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            key TEXT NOT NULL UNIQUE,
            text TEXT NOT NULL,
            kind TEXT NOT NULL,
            entity INTEGER,
            placed INTEGER NOT NULL DEFAULT 0,
            mentions INTEGER NOT NULL DEFAULT 0,
            label TEXT,
            spread TEXT,
            spread_confidence REAL
        )""")
    db.execute("CREATE INDEX names_by_entity ON names (entity)")
    db.execute("CREATE TABLE relations (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, text TEXT NOT NULL)")
    # `model` names the relation model that last read the document.
    db.execute(f"CREATE TABLE mined (document INTEGER PRIMARY KEY {_DOCUMENT}, model TEXT NOT NULL)")
    # `name` is the document's fullest name for the thing; `written` is the name that stands there, if one does.
    db.execute(f"""
        CREATE TABLE mentions (
            document INTEGER NOT NULL {_DOCUMENT},
            start INTEGER NOT NULL,
            end INTEGER NOT NULL,
            name INTEGER NOT NULL,
            written INTEGER,
            PRIMARY KEY (document, start)
        ) WITHOUT ROWID""")
    db.execute("CREATE INDEX mentions_by_name ON mentions (name, written)")
    # One row for each reason to believe a fact; see `knowledge.model.Origin`. The offsets are those of the two ends
    # in the document. `note` is an imported fact's file, or the path types of an inferred one.
    db.execute(f"""
        CREATE TABLE claims (
            id INTEGER PRIMARY KEY,
            head INTEGER NOT NULL,
            relation INTEGER NOT NULL,
            tail INTEGER NOT NULL,
            origin INTEGER NOT NULL,
            confidence REAL NOT NULL,
            note TEXT,
            document INTEGER {_DOCUMENT},
            head_start INTEGER,
            head_end INTEGER,
            tail_start INTEGER,
            tail_end INTEGER
        )""")
    db.execute("CREATE INDEX claims_by_head ON claims (head, relation, tail)")
    db.execute("CREATE INDEX claims_by_tail ON claims (tail, relation)")
    db.execute("CREATE INDEX claims_by_origin ON claims (origin, relation)")
    db.execute("CREATE INDEX claims_by_document ON claims (document) WHERE document IS NOT NULL")
    # The documents that an inferred claim rests on. It goes when any of them does.
    db.execute(f"""
        CREATE TABLE premises (
            claim INTEGER NOT NULL REFERENCES claims ON DELETE CASCADE,
            document INTEGER NOT NULL {_DOCUMENT},
            PRIMARY KEY (claim, document)
        ) WITHOUT ROWID""")
    db.execute("CREATE INDEX premises_by_document ON premises (document)")
    db.execute(
        "CREATE TRIGGER premise_gone AFTER DELETE ON premises BEGIN DELETE FROM claims WHERE id = old.claim; END"
    )
