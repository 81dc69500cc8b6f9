"""A message and its attachments as documents, whatever kind of file held them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from askwell.documents import limits
from askwell.documents.decoding import Unreadable, decode_declared
from askwell.documents.model import Document
from askwell.documents.readers import BY_SUFFIX
from askwell.documents.readers.mail.attributions import name_in
from askwell.documents.readers.mail.quoting import Line, write_body, write_named
from askwell.documents.readers.outline import Outline, single_line
from askwell.documents.readers.source import Loss, ReaderOutput, Source

SHOWN_HEADERS = ("From", "To", "Cc", "Date")
ID_HEADERS = ("Message-ID", "References", "In-Reply-To")
HEADERS = ("Subject", *SHOWN_HEADERS, *ID_HEADERS)
_PREFIX_WORDS = "re|fwd?|aw|wg|sv|vs|vb|tr|rv|res|enc|rif|r|i|antw|odp|doorst|回复|回覆|答复|转发|轉寄"
_PREFIX = rf"(?:{_PREFIX_WORDS})(?:\[\d+\]|\(\d+\))? ?[:：]"
# A mailing list puts its tag before or after the prefix, and a company's server adds a warning.
_PREFIXES = re.compile(rf"^(?:{_PREFIX}\s*|\[[^\]]*\]\s*(?={_PREFIX})|\[ext(?:ernal)?\]:?\s*)+|\s*\(fwd\)$", re.I)
_ID = re.compile(r"<[^<>\s]+>")


def check_depth(source: Source) -> None:
    if source.depth > limits.ATTACHMENT_NESTING:
        raise Unreadable(f"attachments nest deeper than the limit of {limits.ATTACHMENT_NESTING}")


def message_document(
    outline: Outline, source: Source, headers: Mapping[str, str], day: str, body: Sequence[Line]
) -> Document:
    """`headers` has each of `HEADERS`, if only empty."""
    subject, sender = single_line(headers["Subject"]), None
    outline.heading(subject, 1)
    fields = {name.lower(): single_line(headers[name]) for name in SHOWN_HEADERS}
    for name in SHOWN_HEADERS:
        if (value := fields[name.lower()]) and name == "From":
            sender = write_named(outline, f"{name}: {value}", name_in(value))
        elif value:
            outline.paragraph(f"{name}: {value}")
    write_body(outline, body, sender)
    document = outline.document(source, subject, fields | {"date": day})
    thread = {"thread": topic} if (topic := _PREFIXES.sub("", subject)) else {}
    ids = (id for name in ID_HEADERS for id in _ID.findall(headers[name]) or re.findall(r"^\S+@\S+$", headers[name]))
    return replace(
        document,
        title=subject or document.title,
        fields={**document.fields, **thread},
        message_ids=tuple(dict.fromkeys(ids)),
    )


def attachment(source: Source, filename: str, data: bytes, charset: str, place: str, label: str) -> ReaderOutput:
    """`place` starts the names of its documents, and `label` names it if something is lost."""
    path = Path(Path(filename).name)
    format = BY_SUFFIX.get(path.suffix.lower())
    if format is None:
        if path.name and path.suffix.lower() not in (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".emz", ".wmz"):
            yield Loss(f"{label} is not a kind of file that Askwell reads")
        return
    if charset and not format.isolated and format.name != "XML":  # The others are binary, or declare their own.
        data = decode_declared(data, charset).encode()
    yield from attached(
        source, format.read(replace(source, path=path, data=data, depth=source.depth + 1)), place, label
    )


def attached(source: Source, contents: ReaderOutput, place: str, label: str) -> ReaderOutput:
    for found in contents:
        if isinstance(found, Document):
            yield replace(found, name=f"{place}:{found.name}", path=str(source.path), links=())
        else:
            yield Loss(f"{label}: {found.cause}")
