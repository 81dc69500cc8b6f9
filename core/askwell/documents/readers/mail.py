"""Mail: each message of an .eml or .mbox file is a document, and so is each attachment that has a reader."""

import re
from contextlib import suppress
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import MIMEPart
from pathlib import Path

from askwell.documents import limits
from askwell.documents.decoding import Unreadable, decode, suffix_of
from askwell.documents.model import Document
from askwell.documents.readers import BY_SUFFIX
from askwell.documents.readers.html import write_html
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.plain import paragraphs
from askwell.documents.readers.source import Findings, Loss, Source

_SEPARATOR = re.compile(rb"^From [^\n]*\n(?=[\w-]+:)", re.MULTILINE)
_QUOTED_FROM = re.compile(rb"^>(?=>*From )", re.MULTILINE)


def read(source: Source) -> Findings:
    if source.depth > limits.ATTACHMENT_NESTING:
        raise Unreadable(f"attachments nest deeper than the limit of {limits.ATTACHMENT_NESTING}")
    if suffix_of(source.path) == ".eml":
        yield from _message(source, source.data.removeprefix(b"\xef\xbb\xbf"), str(source.path))
        return
    for number, data in enumerate(filter(bytes.strip, _SEPARATOR.split(source.data)), 1):
        yield from _message(source, _QUOTED_FROM.sub(b"", data), f"{source.path}:{number}")
        source.still_working()


def _message(source: Source, data: bytes, name: str) -> Findings:
    message = message_from_bytes(data, policy=policy.default)
    outline = Outline()
    outline.heading(str(message["subject"] or ""), 1)
    fields: dict[str, str] = {}
    for header in ("From", "To", "Cc", "Date"):
        if value := message[header]:
            outline.paragraph(f"{header}: {value}")
            fields[header.lower()] = str(value)
    sent = getattr(message["date"], "datetime", None)
    fields["date"] = sent.date().isoformat() if sent else ""
    attachments = []
    for part in _shown_parts(message):
        if part.get_content_type() not in ("text/plain", "text/html") or part.get_filename():
            attachments.append(part)
        elif part.get_content_subtype() == "html":
            write_html(outline, source, _text_of(part))
        else:
            text = _text_of(part)
            for _, start, end in paragraphs(text):
                outline.paragraph(text[start:end])
    yield replace(outline.document(source, fields=fields), name=name)
    for number, attachment in enumerate(attachments, 1):
        yield from _attachment(source, attachment, f"{name}:{number}")


def _shown_parts(part: MIMEPart) -> list[MIMEPart]:
    """The bodies and attachments; of several forms of one body, the last that is text, which is the richest."""
    if part.get_content_maintype() != "multipart":
        return [part]
    inner = [_shown_parts(child) for child in part.iter_parts()]
    if part.get_content_subtype() == "alternative":
        bodies = [parts for parts in inner if parts and parts[0].get_content_subtype() in ("plain", "html")]
        inner = bodies[-1:] or inner
    return [shown for parts in inner for shown in parts]


def _text_of(part: MIMEPart) -> str:
    """Where a part names no character set, or one unknown to Python, it is read like a text file."""
    with suppress(LookupError):
        if part.get_content_charset() not in (None, "us-ascii"):
            return part.get_content()
    return decode(_bytes_of(part))


def _bytes_of(part: MIMEPart) -> bytes:
    if part.get_content_type() == "message/rfc822":
        return part.get_content().as_bytes()
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _attachment(source: Source, part: MIMEPart, place: str) -> Findings:
    filename = "message.eml" if part.get_content_type() == "message/rfc822" else part.get_filename() or ""
    path = Path(Path(filename).name)
    format = BY_SUFFIX.get(path.suffix.lower())
    if format is None:
        if filename and part.get_content_maintype() != "image":
            yield Loss(f"attachment {filename} is not a kind of file that Askwell reads")
        return
    attached = replace(source, path=path, data=_bytes_of(part), depth=source.depth + 1)
    try:
        findings = format.read(attached)
    except Unreadable as error:
        findings = [Loss(str(error))]
    for found in findings:
        if isinstance(found, Document):
            yield replace(found, name=f"{place}:{found.name}", path=str(source.path), links=())
        else:
            yield Loss(f"attachment {filename}: {found.cause}")
