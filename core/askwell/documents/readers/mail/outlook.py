"""Outlook's .msg files (MS-OXMSG)."""

import io
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from email.utils import format_datetime, parsedate_to_datetime
from pathlib import Path

import compressed_rtf
from olefile import OleFileIO
from oxmsg.domain import constants as tags
from oxmsg.domain.encodings import encoding_from_codepage
from oxmsg.properties import Properties
from oxmsg.storage import Storage

from askwell.documents.decoding import WESTERN, Unreadable, decode_declared
from askwell.documents.readers.mail import mime
from askwell.documents.readers.mail.charsets import codec_for, codec_of
from askwell.documents.readers.mail.message import HEADERS, attached, attachment, check_depth, message_document
from askwell.documents.readers.mail.quoting import Line, piece_lines, text_lines
from askwell.documents.readers.markup.html.reader import html_pieces, parse_html
from askwell.documents.readers.office.packages import COMPOUND_FILE
from askwell.documents.readers.office.rtf.reader import rtf_pieces
from askwell.documents.readers.office.rtf.tokens import wrapped_html
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.source import Loss, ReaderOutput, Source

FILE_HEADER, EMBEDDED_HEADER, PART_HEADER = 32, 24, 8
"""The bytes before the properties of a file's message, of an attached one, and of a recipient or an attachment."""
TO, CC = 1, 2
REPRESENTED_SMTP_ADDRESS = 0x5D02
_EMBEDDED = "__substg1.0_3701000D"
_TAGS = {
    "Subject": tags.PID_SUBJECT,
    "To": tags.PID_DISPLAY_TO,
    "Cc": tags.PID_DISPLAY_CC,
    "Message-ID": tags.PID_INTERNET_MESSAGE_ID,
    "References": tags.PID_INTERNET_REFERENCES,
    "In-Reply-To": tags.PID_IN_REPLY_TO_ID,
}


def read(source: Source) -> ReaderOutput:
    if not source.data.startswith(COMPOUND_FILE):
        if re.search(rb"(?im)^(?:from|subject):", source.data[:20_000]):  # Some programs give mail this ending.
            return mime.read(source)
        raise Unreadable("it is not an Outlook message")
    with OleFileIO(io.BytesIO(source.data)) as file:
        return _message(source, _Item(Storage.from_ole(file), FILE_HEADER))


class _Item:
    """A message, a recipient or an attachment. python-oxmsg's own class for messages opens none that is attached."""

    def __init__(self, storage: Storage, header: int, codec: str = "") -> None:
        self.storage, self.properties = storage, Properties(storage, header)
        self.codec = self._codec(tags.PID_MESSAGE_CODEPAGE) or codec or self._codec(tags.PID_INTERNET_CODEPAGE)

    def data(self, tag: int, kind: int = tags.PTYP_BINARY) -> bytes:
        with suppress(KeyError):
            return self.storage.property_stream_bytes(tag, kind)
        return b""

    def text(self, *wanted: int) -> str:
        """The first of some properties that it has."""
        for tag in wanted:
            if data := self.data(tag, tags.PTYP_STRING):
                return data.decode("utf-16-le", "replace").strip("\0")
            if data := self.data(tag, tags.PTYP_STRING8).strip(b"\0"):
                return decode_declared(data, self.codec or None)
        return ""

    def page(self) -> str:
        data = self.data(tags.PID_HTML).strip(b"\0")
        codec = codec_of(data, self._codec(tags.PID_INTERNET_CODEPAGE) or self.codec)
        return data.decode(codec or WESTERN, "replace") or self.text(tags.PID_BODY_HTML)

    def address(self, name_tag: int, *address_tags: int) -> str:
        """Inside a company, Exchange has addresses of its own, which tell a reader nothing."""
        name, address = self.text(name_tag), next((one for one in map(self.text, address_tags) if "@" in one), "")
        return f"{name} <{address}>" if name and address and address not in name else name or address

    def _codec(self, tag: int) -> str:
        with suppress(Exception):  # It has errors of its own for the code pages that Python lacks.
            return codec_for(encoding_from_codepage(self.properties.int_prop_value(tag) or 0))
        return ""


def _message(source: Source, item: _Item) -> ReaderOutput:
    check_depth(source)
    outline, body = Outline(), list[Line]()
    with source.part("the text"):
        body += _body_lines(outline, source, item)
    headers, day = _headers(item), ""
    with suppress(ValueError, OverflowError):
        day = parsedate_to_datetime(headers["Date"]).date().isoformat()
    yield message_document(outline, source, headers, day, body)
    for number, storage in enumerate(item.storage.iter_attachment_storages(), 1):
        with source.part(f"attachment {number}"):
            part = _Item(storage, PART_HEADER, item.codec)
            filename = part.text(tags.PID_ATTACH_LONG_FILENAME, tags.PID_ATTACH_FILENAME, tags.PID_DISPLAY_NAME)
            with source.part(label := f"attachment {filename or number}"):
                yield from _attachment(source, part, filename, f"{source.path}:{number}", label)


def _attachment(source: Source, part: _Item, filename: str, place: str, label: str) -> ReaderOutput:
    embedded = next((storage for storage in part.storage.storages if storage.name == _EMBEDDED), None)
    if data := part.data(tags.PID_ATTACH_DATA_BINARY):
        yield from attachment(source, filename, data, "", place, label)
    elif embedded and any(stream.name == "__properties_version1.0" for stream in embedded.streams):
        inner = replace(source, path=Path("message.msg"), depth=source.depth + 1)
        yield from attached(source, _message(inner, _Item(embedded, EMBEDDED_HEADER, part.codec)), place, label)
    elif not embedded:  # Otherwise it is a picture in the text.
        yield Loss(f"{label} is empty, or only a link to a file")


def _headers(item: _Item) -> dict[str, str]:
    """A message that came over the internet keeps the headers that it came with."""
    headers = dict.fromkeys(HEADERS, "") | {name: item.text(tag) for name, tag in _TAGS.items()}
    headers["From"] = item.address(
        tags.PID_SENT_REPRESENTING_NAME, tags.PID_SENT_REPRESENTING_EMAIL_ADDRESS, REPRESENTED_SMTP_ADDRESS
    ) or item.address(tags.PID_SENDER_NAME, tags.PID_SENDER_SMTP_ADDRESS, tags.PID_SENDER_EMAIL_ADDRESS)
    recipients = [_Item(storage, PART_HEADER, item.codec) for storage in item.storage.iter_recipient_storages()]
    for name, kind in (("To", TO), ("Cc", CC)):
        named = (one for one in recipients if one.properties.int_prop_value(tags.PID_RECIPIENT_TYPE) == kind)
        addresses = (one.address(tags.PID_DISPLAY_NAME, tags.PID_SMTP_ADDRESS, tags.PID_EMAIL_ADDRESS) for one in named)
        headers[name] = ", ".join(addresses) or headers[name]
    with suppress(OverflowError):
        times = map(item.properties.date_prop_value, (tags.PID_CLIENT_SUBMIT_TIME, tags.PID_MESSAGE_DELIVERY_TIME))
        headers["Date"] = next((format_datetime(time) for time in times if time), "")
    sent = mime.parsed(item.text(tags.PID_TRANSPORT_MESSAGE_HEADERS).lstrip().encode(errors="replace"))
    # Only there is the date in the sender's own time zone.
    return {name: str((name == "Date" and sent[name]) or value or sent[name] or "") for name, value in headers.items()}


def _body_lines(outline: Outline, source: Source, item: _Item) -> Iterable[Line]:
    """The richest of its forms."""
    page, plain, rtf = item.page(), item.text(tags.PID_BODY), ""
    if not page and (packed := item.data(tags.PID_RTF_COMPRESSED)):
        try:
            rtf = compressed_rtf.decompress(packed).decode("latin-1").strip("\0")
        except Exception:  # It raises nothing narrower.
            if not plain:
                raise
    if r"\fromhtml" in rtf[:200]:
        page = wrapped_html(rtf)
    if page:
        return piece_lines(html_pieces(outline, source, parse_html(page)))
    return piece_lines(rtf_pieces(rtf)) if rtf and not (plain and r"\fromtext" in rtf[:200]) else text_lines(plain)
