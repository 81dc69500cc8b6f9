"""Markdown as it is shown, without its marks."""

import re
from dataclasses import replace
from html import escape

import pyromark
from lxml.html.defs import tags as html_tags

from askwell.documents.readers.markup.html.reader import write_html
from askwell.documents.readers.markup.html.walker import BLOCKS
from askwell.documents.readers.outline import Outline
from askwell.documents.readers.records import date_field
from askwell.documents.readers.source import ReaderOutput, Source
from askwell.language.text.dates import iso_date

OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
    | pyromark.Options.ENABLE_DEFINITION_LIST
)
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(\w[\w -]* ?[:=].*?)\n(?:\1|\.\.\.) *(?:\n|$)", re.DOTALL)
_SETTING = re.compile(r"^(\w[\w -]*?) ?[:=](.*(?:\n(?:[ \t]|- ).*)*)", re.MULTILINE)
_ITEM = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|([^,]+))""")
_LIST_NAMES = {"alias": "aliases", "aliases": "aliases", "tag": "tags", "tags": "tags", "categories": "categories"}
_SAVED_NAMES = ("updated", "modified", "lastmod", "last_modified_at", "created")
_TAG = re.compile(r"</?([A-Za-z][\w-]*+)[^<>]*>")


def read(source: Source) -> ReaderOutput:
    text, settings = source.text().replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " "), {}
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        settings = {name.lower(): value.strip() for name, value in _SETTING.findall(front[2])}
    lists = {field: items for name, field in _LIST_NAMES.items() if (items := _items(settings.pop(name, "")))}
    fields = {name: _words(value) for name, value in settings.items()}
    if "date" in fields:
        fields |= date_field(fields.pop("date"))
    fields["saved"] = next((iso_date(fields[name]) for name in _SAVED_NAMES if name in fields), "")
    outline = Outline()
    write_html(outline, source, _TAG.sub(_shown_unless_html, pyromark.html(text, options=OPTIONS)))
    document = outline.document(source, fields.pop("title", ""), fields)
    return [replace(document, fields={**document.fields, **lists})]


def _items(value: str) -> list[str | int | float]:
    """Of a list in YAML or TOML. Front matter is often not quite either, as when a title has a colon in it."""
    if value.startswith("- "):
        return [item for line in value.split("\n") if (item := line.strip().removeprefix("- ").strip("\"'[] "))]
    return [item for found in _ITEM.findall(value.strip("[]")) if (item := "".join(found).strip("[] \n"))]


def _words(value: str) -> str:
    if value.startswith(("- ", "[")):
        return ", ".join(map(str, _items(value)))
    return " ".join(value.lstrip(">|").removeprefix("-\n").split()).strip("\"'")


def _shown_unless_html(tag: re.Match[str]) -> str:
    """In notes, `List<String>` and `<NAME>` are words that a browser would swallow."""
    return tag[0] if tag[1] in html_tags or tag[1] in BLOCKS else escape(tag[0], quote=False)
