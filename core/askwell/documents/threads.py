"""The messages that make one conversation."""

from askwell.documents.library import Library, Summary
from askwell.documents.model import Document


def thread_of(message: Document, library: Library) -> list[Summary]:
    """Oldest first: those of its subject that a chain of replies links to it, or that have no id to tell by."""
    subject = message.fields.get("thread")
    if not (subject and "from" in message.fields):
        return []
    found = library.store.rows(
        "SELECT id FROM documents WHERE lower(json_extract(fields, '$.thread')) = lower(?)", [subject]
    )
    others = {id: set(library.load(id).message_ids) for (id,) in found}
    known, members = set(message.message_ids), list[int]()
    while linked := [id for id, ids in others.items() if not (ids and message.message_ids) or ids & known]:
        members += linked
        known.update(*map(others.pop, linked))
    order = {id: (len(library.get(id).message_ids), id) for id in members}
    return sorted(library.summaries(members), key=lambda one: (str(one.fields.get("date", "")), order[one.id]))
