"""The lines with which a mail program says whose message follows."""

import re
from collections.abc import Sequence
from typing import NamedTuple

WRAPPED_LINES = 3
LONGEST = 300
HEADER_LINES = 30
_WROTE = r"(?:wrote|writes|a écrit|escribió|ha scritto|escreveu|napisał\(a\)|написал\(а\)|het volgende geschreven)"
_ON = r"(?:On|At|Am|Le|El|Il|Em|Op|Den|På|W dniu)\b"
_ATTRIBUTIONS = (
    re.compile(rf"{_ON}.*\d.*? (?:schrieb|schreef|skrev) (?P<who>.+):"),
    re.compile(rf"{_ON}(?P<when>.*\d.*?),? {_WROTE} ?:"),
)
_UNDATED = re.compile(rf"(?P<who>.{{2,100}}?) (?:{_WROTE}|schrieb)(?: (?:on|am) .*)? ?:|Quoting (?P<quoted>.+):")
_END_OF_DATE = re.compile(
    r".*(?:\d\d?[:.]\d\d(?::\d\d)?|\b\d{4}\b|\d[/.]\d\d\b)"
    r"(?: ?[AaPp]\.?[Mm]\b\.?| Uhr| \(?(?:[A-Z]{1,3}[SDM]?T|UTC)\b\)?| ?[-+]\d\d:?\d\d)*[,\s]*(?:heeft )?"
)
_SEPARATOR = re.compile(
    r"-{2,} ?(?:original (?:message|appointment)|forwarded (?:message(?: from (?P<who>.+?))?|by .*?)|reply message"
    r"|ursprüngliche nachricht|weitergeleitete nachricht|message (?:d'origine|transféré)|mensaje (?:original|reenviado)"
    r"|messaggio originale|oorspronkelijk bericht|原始邮件) ?-{2,}|begin forwarded message:",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-_=]{10,}")
_HEADER = re.compile(
    r"\*?(?:(?P<sender>from|von|de|da|van|från|fra|发件人)|(?P<sent>sent|date|gesendet|datum|envoyé|enviado(?: el)?"
    r"|fecha|inviato|verzonden|skickat|sendt|发送时间)"
    r"|(?P<subject>subject|betreff|objet|asunto|oggetto|onderwerp|ämne|emne|主题)"
    r"|to|b?cc|an|à|para|a|aan|till?|kopie|reply-to|importance|attachments|收件人|抄送) ?[:：]\*?\s*(?P<value>.*)",
    re.IGNORECASE,
)
_BEHALF = re.compile(r".* on behalf of ", re.IGNORECASE)
_ADDRESS = re.compile(r"[^\s<>\[\]():\"']+@[^\s<>\[\]()\"']+")


class Attribution(NamedTuple):
    lines: int
    writer: str
    """As written there; empty if it names nobody."""


def name_in(sender: str) -> str:
    """A sender's name as it is written, or else the address."""
    sender = _BEHALF.sub("", sender)
    if commented := re.fullmatch(r"\s*\S+@\S+ \((.+)\)\s*", sender):
        return commented[1]
    name = re.split(r"[<\[]|\(?\S+@", sender)[0].strip("\"'*,;( ")
    address = _ADDRESS.search(sender)
    return name or (address[0] if address else "")


def attribution_in(lines: Sequence[str], *, before_quotation: bool) -> Attribution | None:
    """The one that some lines open with. They may be all that stands `before_quotation`."""
    if not lines[0]:
        return None
    separator = _SEPARATOR.fullmatch(lines[0])
    start = 0
    if separator or _RULE.fullmatch(lines[0]):
        start = next((at for at, line in enumerate(lines) if at and line), len(lines))
    if headers := _headers(lines[start:], is_announced=bool(separator)):
        return Attribution(start + headers.lines, headers.writer)
    if separator:
        return Attribution(1, name_in(separator["who"] or ""))
    return _sentence(lines, before_quotation=before_quotation)


def _sentence(lines: Sequence[str], *, before_quotation: bool) -> Attribution | None:
    for count in range(1, min(WRAPPED_LINES, len(lines)) + 1):
        text = " ".join(lines[:count])
        if not lines[count - 1] or len(text) > LONGEST or (count > 1 and re.match(rf"{_ON}.*\d", lines[count - 1])):
            break
        if not text.endswith(":"):
            continue
        is_last = before_quotation and not any(lines[count:])
        # "On 4 May the judge wrote:" is the sender's own sentence, unless a quotation follows.
        if not (is_last or re.search(r"@|\d:\d\d", text)):
            break
        for pattern in _ATTRIBUTIONS:
            if found := pattern.fullmatch(text):
                return Attribution(count, name_in(found.groupdict().get("who") or _after_date(found["when"])))
        if count == 1 and (is_last or "@" in text) and (found := _UNDATED.fullmatch(text)):
            return Attribution(1, name_in(_after_date(found["who"] or found["quoted"])))
    return None


def _after_date(text: str) -> str:
    before_address = re.split(r"<|\S+@", text)[0]
    date = _END_OF_DATE.match(before_address) or re.match(r".*\d\w*, ", before_address)
    return text[date.end() :] if date else text


def _headers(lines: Sequence[str], *, is_announced: bool) -> Attribution | None:
    """Outlook's From, Sent, To and Subject. A long list of addresses may be wrapped."""
    found: dict[str, str] = {}
    end = 0
    for at, line in enumerate(lines):
        if header := _HEADER.fullmatch(line):
            kind = next((name for name in ("sender", "sent", "subject") if header[name]), "")
            if kind and kind in found:
                break
            found[kind], end = header["value"], at + 1
        elif (
            not end or at - end > WRAPPED_LINES or (line and (not lines[at - 1] or {"sender", "subject"} <= set(found)))
        ):
            break
    sender = found.get("sender")
    # A journey has a From, a To and a Date too.
    is_mail = sender and len(found) > 1 and (is_announced or "@" in sender or {"sent", "subject"} <= found.keys())
    return Attribution(end, name_in(sender)) if sender and is_mail else None
