"""spaCy's DocBin: the span is an entity and in the span group `sc`, and the type is also a category."""

import json
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from askwell.documents import limits
from askwell.documents.decoding import check_unpacked_size
from askwell.errors import AskwellError
from askwell.labels.exchange import record as own
from askwell.labels.exchange.formats.tokens import tokens
from askwell.labels.exchange.record import Item, Record
from askwell.spans import Span


def recognises(data: bytes) -> bool:
    try:
        return b"version" in zlib.decompressobj().decompress(data, 20)
    except zlib.error:
        return False


def write(records: Sequence[Record], path: Path, types: Sequence[str]) -> None:
    from spacy.tokens import Doc, DocBin, Span as TokenSpan
    from spacy.vocab import Vocab

    vocabulary, docs = Vocab(), DocBin(attrs=["ENT_IOB", "ENT_TYPE"], store_user_data=True)
    for record in records:
        text, said = record.question, record.said
        pieces = tokens(text, said.informer)
        following = [*(piece.start for piece in pieces[1:]), len(text)]
        spaces = [piece.end < start for piece, start in zip(pieces, following, strict=True)]
        doc = Doc(vocabulary, [piece.of(text) for piece in pieces], spaces)
        if said.informer:
            inside = [place for place, piece in enumerate(pieces) if piece.overlaps(said.informer)]
            doc.spans["sc"] = spans = [TokenSpan(doc, inside[0], inside[-1] + 1, own.tag_of(said))]
            doc.set_ents(spans)
        if said.answer_type:
            doc.cats = {code: float(code == said.answer_type) for code in types}
        doc.user_data["askwell"] = json.dumps(own.metadata(record))
        docs.add(doc)
    docs.to_disk(path)


def read(data: bytes) -> Iterator[Item]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        check_unpacked_size(len(zlib.decompressobj().decompress(data, limits.UNPACKED_BYTES + 1)))
        docs = DocBin(store_user_data=True).from_bytes(data).get_docs(Vocab())
        for number, doc in enumerate(docs, 1):
            found = doc.ents or [span for group in doc.spans.values() for span in group]
            spans = [(Span(span.start_char, span.end_char), span.label_) for span in found]
            values = json.loads(doc.user_data.get("askwell", "{}")) | {"question": doc.text}
            yield own.marked(f"document {number}", values, spans, [code for code, p in doc.cats.items() if p >= 0.5])
    except (zlib.error, KeyError, TypeError, ValueError) as error:
        raise AskwellError("it is not a whole spaCy DocBin") from error
