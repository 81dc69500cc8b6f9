"""Mail as it is sent: an .eml file, or an .mbox of many."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from email import message_from_bytes
from email.headerregistry import HeaderRegistry
from email.message import MIMEPart
from email.policy import EmailPolicy
from typing import Any

from askwell.documents.decoding import WESTERN, Unreadable, decode, decode_declared, suffix_of
from askwell.documents.readers import BY_SUFFIX
from askwell.documents.readers.mail.charsets import codec_for, codec_of
from askwell.documents.readers.mail.message import HEADERS, attachment, check_depth, message_document
from askwell.documents.readers.mail.quoting import Line, piece_lines, text_lines
from askwell.documents.readers.markup.html.reader import html_pieces, parse_html
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import ReaderOutput, Source

_SEPARATOR = re.compile(rb"From (?<![^\r\n]From )[^\r\n]*(?:\r*\n|\r)(?=[\w-]+:)")
_QUOTED_FROM = re.compile(rb">(?<![^\r\n]>)(?=>*From )")
_BOUNDARY = re.compile(rb"^--([!-~][ -~]{0,69}?)[ \t]*\r?\n(?=content-[\w-]+:)", re.IGNORECASE | re.MULTILINE)
_WORD_CHARSET = re.compile(r"(?<==\?)[\w-]+(?=\?[bq]\?)", re.IGNORECASE)
_ADDRESS_HEADERS = ("from", "to", "cc", "message-id")
_PLAIN_HEADERS = HeaderRegistry(use_default_map=False)


class _AsWritten(EmailPolicy):
    """Python's parsers of headers raise errors on some that mail programs write, and rewrite other addresses."""

    def header_fetch_parse(self, name: str, value: str) -> Any:
        value = _WORD_CHARSET.sub(lambda label: codec_for(label[0]) or label[0], re.sub(r"[\r\n]", "", value))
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


def read(source: Source) -> ReaderOutput:
    check_depth(source)
    whole = source.data.removeprefix(BOM_UTF8)
    if suffix_of(source.path) != ".mbox":
        yield from _message(source, whole, str(source.path), "")
        return
    for number, data in enumerate(filter(bytes.strip, _SEPARATOR.split(whole)), 1):
        with source.part(f"message {number}", may_hide_records=True):
            yield from _message(source, _QUOTED_FROM.sub(b"", data), f"{source.path}:{number}", f" of message {number}")
        source.still_working()


def parsed(data: bytes) -> MIMEPart:
    return message_from_bytes(data, policy=_POLICY)


def _message(source: Source, data: bytes, name: str, of_message: str) -> ReaderOutput:
    message = parsed(data)
    outline, body, attachments = Outline(), list[Line](), []
    for part in _shown_parts(message):
        if part.get_filename() or not _is_body(part):
            attachments.append(part)
        else:
            with source.part(label := f"the text{of_message}"):
                body += _body_lines(outline, source, part, label)
    headers = {header: str(message[header] or "") for header in HEADERS}
    sent = getattr(message["date"], "datetime", None)
    yield replace(message_document(outline, source, headers, sent.date().isoformat() if sent else "", body), name=name)
    for number, part in enumerate(attachments, 1):
        filename = "message.eml" if part.get_content_type() == "message/rfc822" else part.get_filename("")
        if part.get_content_maintype() != "image" or filename.lower().endswith(tuple(BY_SUFFIX)):
            with source.part(label := f"attachment {filename}{of_message}"):
                charset = codec_for(part.get_content_charset(""))
                yield from attachment(source, filename, _bytes_of(part), charset, f"{name}:{number}", label)


def _is_body(part: MIMEPart) -> bool:
    """A multipart with no boundary anywhere has no parts, so it is shown as it stands."""
    return part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"


def _body_lines(outline: Outline, source: Source, part: MIMEPart, label: str) -> Iterable[Line]:
    text = _text_of(source, part, label)
    is_unlabelled_page = part.get_content_maintype() == "multipart" and re.match(r"(?i)\s*<(?:html|!doctype)", text)
    if part.get_content_subtype() == "html" or is_unlabelled_page:
        return piece_lines(html_pieces(outline, source, parse_html(text)))
    flowed, delete_space = (str(part.get_param(name, "")).lower() for name in ("format", "delsp"))
    return text_lines(text, flowed=flowed == "flowed", delete_space=delete_space == "yes")


def _shown_parts(part: MIMEPart) -> list[MIMEPart]:
    """The bodies and attachments; of several forms of one body, the last that is text, which is the richest."""
    if part.get_content_maintype() != "multipart":
        return [part]
    if not (part := _with_boundary(part)).is_multipart():
        return [part]
    inner = [_shown_parts(child) for child in part.iter_parts()]
    if part.get_content_subtype() == "alternative":
        bodies = [parts for parts in inner if parts and _is_body(parts[0]) and _bytes_of(parts[0]).strip()]
        inner = bodies[-1:] or inner
    shown = [shown for parts in inner for shown in parts]
    has_body = any(_is_body(one) and not one.get_filename() for one in shown)
    if part.preamble and not has_body and "MIME" not in part.preamble:  # The boundary above the text is missing.
        text = part.preamble.encode(errors="surrogateescape").lstrip()
        shown.insert(0, parsed(text if text.lower().startswith(b"content-") else b"\n" + text))
    return shown


def _with_boundary(part: MIMEPart) -> MIMEPart:
    """A multipart that names no boundary, or the wrong one, is split at the one that it has."""
    if part.is_multipart() or not (found := _BOUNDARY.search(data := _bytes_of(part))):
        return part
    return parsed(b'Content-Type: %b; boundary="%b"\n\n%b' % (part.get_content_type().encode(), found[1], data))


def _text_of(source: Source, part: MIMEPart, label: str) -> str:
    data = _bytes_of(part)
    if not (charset := codec_of(data, part.get_content_charset(""))):
        # Quotations and footers are added a line at a time, each in its own program's encoding.
        return "".join(map(decode, data.splitlines(keepends=True)))
    text = data.decode(charset, "replace")
    if text != data.decode(charset, "ignore"):
        declared = part.get_content_charset()
        source.lose(f"{label} has characters that are not {declared}, as it declares; they are shown as \ufffd")
    return text


def _bytes_of(part: MIMEPart) -> bytes:
    if part.get_content_type() == "message/rfc822":
        return part.get_content().as_bytes()
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""
