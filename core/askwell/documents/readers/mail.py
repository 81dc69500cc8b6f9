"""Mail: each message of an .eml or .mbox file is a document, and so is each attachment that has a reader."""

import re
from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import replace
from email import message_from_bytes
from email.headerregistry import HeaderRegistry
from email.message import MIMEPart
from email.policy import EmailPolicy
from pathlib import Path
from typing import Any

from askwell.documents import limits
from askwell.documents.decoding import WESTERN, Unreadable, decode, decode_declared, meant_by, suffix_of
from askwell.documents.model import Document
from askwell.documents.readers import BY_SUFFIX
from askwell.documents.readers.markup.html import write_html
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.plain import paragraphs
from askwell.documents.readers.source import Findings, Loss, Source

_SEPARATOR = re.compile(rb"From (?<![^\r\n]From )[^\r\n]*(?:\r*\n|\r)(?=[\w-]+:)")
_QUOTED_FROM = re.compile(rb">(?<![^\r\n]>)(?=>*From )")
_ADDRESS_HEADERS = ("from", "to", "cc")
_PLAIN_HEADERS = HeaderRegistry(use_default_map=False)


class _AsWritten(EmailPolicy):
    """Python's parsers of headers raise errors on some that mail programs write, and rewrite other addresses."""

    def header_fetch_parse(self, name: str, value: str) -> Any:
        value = re.sub(r"[\r\n]", "", value)
        with suppress(Unreadable, UnicodeError):
            if not value.isascii():  # Raw bytes, too few to tell a code page by.
                value = decode_declared(value.encode("ascii", "surrogateescape"), WESTERN)
        with suppress(Exception):
            if name.lower() not in _ADDRESS_HEADERS:
                return super().header_fetch_parse(name, value)
        with suppress(Exception):
            return _PLAIN_HEADERS(name, value)
        return value


_POLICY: Any = _AsWritten(refold_source="none")


def read(source: Source) -> Findings:
    if source.depth > limits.ATTACHMENT_NESTING:
        raise Unreadable(f"attachments nest deeper than the limit of {limits.ATTACHMENT_NESTING}")
    whole = source.data.removeprefix(BOM_UTF8)
    if suffix_of(source.path) == ".eml":
        yield from _message(source, whole, str(source.path), "")
        return
    for number, data in enumerate(filter(bytes.strip, _SEPARATOR.split(whole)), 1):
        with source.part(f"message {number}", may_hide_records=True):
            yield from _message(source, _QUOTED_FROM.sub(b"", data), f"{source.path}:{number}", f" of message {number}")
        source.still_working()


def _message(source: Source, data: bytes, name: str, of_message: str) -> Findings:
    message = message_from_bytes(data, policy=_POLICY)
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
        if part.get_filename() or not _is_body(part):
            attachments.append(part)
        else:
            with source.part(label := f"the text{of_message}"):
                _write_body(outline, source, part, label)
    yield replace(outline.document(source, fields=fields), name=name)
    for number, attachment in enumerate(attachments, 1):
        filename = "message.eml" if attachment.get_content_type() == "message/rfc822" else attachment.get_filename("")
        with source.part(label := f"attachment {filename}{of_message}"):
            yield from _attachment(source, attachment, Path(Path(filename).name), f"{name}:{number}", label)


def _is_body(part: MIMEPart) -> bool:
    """A multipart whose boundary is missing has no parts, so it is shown as it stands."""
    return part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"


def _write_body(outline: Outline, source: Source, part: MIMEPart, label: str) -> None:
    text = _text_of(source, part, label)
    if part.get_content_subtype() == "html":
        write_html(outline, source, text)
    else:
        for _, start, end in paragraphs(text):
            outline.paragraph(text[start:end])


def _shown_parts(part: MIMEPart) -> list[MIMEPart]:
    """The bodies and attachments; of several forms of one body, the last that is text, which is the richest."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        return [part]
    inner = [_shown_parts(child) for child in part.iter_parts()]
    if part.get_content_subtype() == "alternative":
        bodies = [parts for parts in inner if parts and parts[0].get_content_subtype() in ("plain", "html")]
        inner = bodies[-1:] or inner
    return [shown for parts in inner for shown in parts]


def _text_of(source: Source, part: MIMEPart, label: str) -> str:
    data = _bytes_of(part)
    if not (charset := _charset_of(part)):
        # Quotations and footers are added a line at a time, each in its own program's encoding.
        return "".join(map(decode, data.splitlines(keepends=True)))
    text = data.decode(charset, "replace")
    if text != data.decode(charset, "ignore"):
        source.lose(f"{label} has characters that are not {charset}, as it declares; they are shown as \ufffd")
    return text


def _charset_of(part: MIMEPart) -> str:
    """Empty if a part declares none, or one that Python does not know."""
    charset = meant_by(part.get_content_charset(""))
    with suppress(LookupError, ValueError):
        b" ".decode(charset, "replace")
        return "" if charset == "us-ascii" else charset
    return ""


def _bytes_of(part: MIMEPart) -> bytes:
    if part.get_content_type() == "message/rfc822":
        return part.get_content().as_bytes()
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _attachment(source: Source, part: MIMEPart, path: Path, place: str, label: str) -> Findings:
    format = BY_SUFFIX.get(path.suffix.lower())
    if format is None:
        if path.name and part.get_content_maintype() != "image":
            yield Loss(f"{label} is not a kind of file that Askwell reads")
        return
    data = _bytes_of(part)
    charset = _charset_of(part)
    if charset and not format.isolated and format.name != "XML":  # The others are binary, or declare their own.
        data = decode_declared(data, charset).encode()
    for found in format.read(replace(source, path=path, data=data, depth=source.depth + 1)):
        if isinstance(found, Document):
            yield replace(found, name=f"{place}:{found.name}", path=str(source.path), links=())
        else:
            yield Loss(f"{label}: {found.cause}")
