"""Markdown as it is shown, without its marks."""

import re
from html import escape

import pyromark
from lxml.html.defs import tags as html_tags

from askwell.documents.readers.markup.html import BLOCKS, write_html
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.records import date_field
from askwell.documents.readers.source import Findings, Source

OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
)
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(\w[\w -]* ?[:=].*?)\n(?:\1|\.\.\.) *(?:\n|$)", re.DOTALL)
_SETTING = re.compile(r"^(\w[\w -]*?) ?[:=](.*(?:\n(?:[ \t]|- ).*)*)", re.MULTILINE)
_TAG = re.compile(r"</?([A-Za-z][\w-]*+)[^<>]*>")


def read(source: Source) -> Findings:
    text, fields = source.text().replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " "), {}
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        fields = {name.lower(): _setting(value) for name, value in _SETTING.findall(front[2])}
    if "date" in fields:
        fields |= date_field(fields.pop("date"))
    outline = Outline()
    write_html(outline, source, _TAG.sub(_shown_unless_html, pyromark.html(text, options=OPTIONS)))
    return [outline.document(source, fields.pop("title", ""), fields)]


def _setting(value: str) -> str:
    """The words of a value in YAML or TOML front matter; a list's items are parted by commas."""
    items = (line.strip().removeprefix("- ").strip("\"'[]>| ") for line in value.split("\n"))
    return ", ".join(filter(None, items))


def _shown_unless_html(tag: re.Match[str]) -> str:
    """In notes, `List<String>` and `<NAME>` are words that a browser would swallow."""
    return tag[0] if tag[1] in html_tags or tag[1] in BLOCKS else escape(tag[0], quote=False)
