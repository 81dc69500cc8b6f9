"""Tables of the questions, what people said about them, the undo journal and the model versions."""

from sqlite_utils import Database, Migrations

migrations = Migrations("labels")


@migrations()
def create_labels(db: Database) -> None:
    # `share` says what a question's label is for: 'train', 'check' (learning curves) or 'test' (frozen).
    # `lot` is a number drawn from the text; ordering by it gives a random order that never changes.
    db.execute("""
        CREATE TABLE questions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            text TEXT NOT NULL UNIQUE,
            share TEXT NOT NULL DEFAULT 'train',
            lot INTEGER NOT NULL
        )""")
    db.execute("CREATE INDEX questions_by_lot ON questions (share, lot)")
    # One row for each row of an imported file that had an id or other columns.
    db.execute("""
        CREATE TABLE question_sources (
            id INTEGER PRIMARY KEY,
            question INTEGER NOT NULL REFERENCES questions,
            fields TEXT NOT NULL
        )""")
    db.execute("CREATE INDEX question_sources_by_question ON question_sources (question)")
    # A row for each person who labelled a question, and one more if a difference between them was settled.
    # Exactly one of them `stands`: that is the one which trains and is exported. NULL means "not said".
    db.execute("""
        CREATE TABLE labels (
            id INTEGER PRIMARY KEY,
            question INTEGER NOT NULL REFERENCES questions,
            person TEXT NOT NULL,
            settles INTEGER NOT NULL,
            stands INTEGER NOT NULL,
            state TEXT NOT NULL,
            answer_type TEXT,
            informer_start INTEGER,
            informer_end INTEGER,
            ground_constants TEXT,
            sense TEXT,
            comment TEXT NOT NULL,
            at TEXT NOT NULL,
            suggested TEXT,
            UNIQUE (question, person, settles)
        )""")
    db.execute("""
        CREATE TABLE verdicts (
            id INTEGER PRIMARY KEY,
            question INTEGER NOT NULL REFERENCES questions,
            text TEXT NOT NULL,
            is_right INTEGER NOT NULL,
            document TEXT NOT NULL,
            start INTEGER NOT NULL,
            end INTEGER NOT NULL,
            features TEXT NOT NULL,
            context TEXT NOT NULL,
            context_start INTEGER NOT NULL,
            person TEXT NOT NULL,
            at TEXT NOT NULL,
            UNIQUE (question, text)
        )""")
    db.execute("""
        CREATE TABLE assignments (
            id INTEGER PRIMARY KEY,
            question INTEGER NOT NULL REFERENCES questions,
            person TEXT NOT NULL,
            UNIQUE (question, person)
        )""")
    # The user's changes to the shipped scheme. `inherits` lists the shipped types whose weights a type starts from.
    db.execute("""
        CREATE TABLE answer_types (
            id INTEGER PRIMARY KEY,
            code TEXT NOT NULL UNIQUE,
            name TEXT NOT NULL,
            definition TEXT NOT NULL,
            example TEXT NOT NULL,
            senses TEXT NOT NULL,
            inherits TEXT NOT NULL,
            removed INTEGER NOT NULL
        )""")
    db.execute("""
        CREATE TABLE steps (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL,
            person TEXT NOT NULL,
            at TEXT NOT NULL,
            undone INTEGER NOT NULL DEFAULT 0
        )""")
    db.execute("CREATE INDEX steps_by_state ON steps (undone, id)")
    # A row of one of the tables above, as a JSON object, before and after a step; NULL where it did not exist.
    db.execute("""
        CREATE TABLE step_changes (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            step INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
            table_name TEXT NOT NULL,
            row INTEGER NOT NULL,
            before TEXT,
            after TEXT
        )""")
    db.execute("CREATE INDEX step_changes_by_step ON step_changes (step)")
    db.execute("CREATE TABLE asked (question TEXT PRIMARY KEY, answer TEXT, at TEXT NOT NULL)")
    db.execute("""
        CREATE TABLE model_versions (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            at TEXT NOT NULL,
            labels INTEGER NOT NULL,
            verdicts INTEGER NOT NULL,
            frozen INTEGER NOT NULL,
            checked INTEGER NOT NULL,
            type_accuracy REAL,
            span_accuracy REAL,
            note TEXT NOT NULL,
            pinned INTEGER NOT NULL,
            base INTEGER NOT NULL,
            weights BLOB NOT NULL
        )""")
