"""From a page's tree to its blocks."""

import re
from dataclasses import replace

from askwell.documents.readers.formatting import form_fields, numeral, raised, struck, without_entries
from askwell.documents.readers.markup.html.forms import CONTROLS, join_labels, shown_by
from askwell.documents.readers.markup.html.looks import Looks, is_hidden
from askwell.documents.readers.markup.html.site import is_footer, is_menu
from askwell.documents.readers.markup.html.tables import grid_of, row_groups
from askwell.documents.readers.markup.pieces import Piece, PieceKind
from askwell.documents.readers.office.packages import Element
from askwell.documents.tables.raw import RawTable

HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
LISTS = ("ul", "ol", "menu")
BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure
    footer form header hr legend li main menu nav ol p pre section summary table td th tr ul""".split()  # noqa: SIM905
)
SET_APART = frozenset({"button", "label", "text", "img", "rt"})
_MATH_SIGNS = {"mfrac": "/", "msup": "^", "msub": "_"}
_LINE_NUMBERS = frozenset({"linenos", "lineno"})
_WORD_LIST = re.compile(r"mso-list:\s*l\d+ level(\d)")
_BULLET = re.compile(r"^(?:[^\w\s(]|o)\s+")


class HtmlWalker:
    def __init__(self, root: Element) -> None:
        join_labels(root)
        self.pieces: list[Piece] = []
        self.links: list[Element] = []
        self._looks = Looks(root)
        self._run: list[str] = []
        self._item: tuple[str, int] | None = None
        """The number and level of a list item that has had no text yet."""
        self._inner_tables: list[Element] = []
        self._lists = self._quotations = 0
        self._inline = False
        """Inside a heading or a cell, where blocks are only words apart."""
        self._preformatted = self._struck = self._in_footer = False

    def block(self, element: Element) -> None:
        self._end_block()
        outer = self._preformatted, self._in_footer, self._lists, self._quotations
        self._preformatted |= element.tag == "pre"
        self._in_footer |= is_footer(element)
        self._lists += element.tag in LISTS
        self._quotations += _is_quotation(element)
        if (listed := _WORD_LIST.search(element.get("style", ""))) and element.tag == "p" and not self._inline:
            # Word and Outlook write a list as paragraphs that open with their bullet.
            self._add("item", _BULLET.sub("", self._line_of(element).strip()), int(listed[1]) - 1)
        else:
            self._children(element)
        self._end_block()
        self._preformatted, self._in_footer, self._lists, self._quotations = outer

    def _children(self, element: Element) -> None:
        self._text(element.text)
        step = -1 if element.tag == "ol" and "reversed" in element.attrib else 1
        number = _number(element.get("start"), 1 if step > 0 else len(element.findall("li")))
        for child in element:
            if is_hidden(child) or child.get("class") in _LINE_NUMBERS:
                pass
            elif is_menu(child):
                self.links += child.iter("a")
            elif child.tag == "li":
                number = _number(child.get("value"), number)
                self._list_item(child, f"{numeral(number, element.get('type', '1'))}. " if element.tag == "ol" else "")
                number += step
            else:
                self._element(child)
            self._text(child.tail)

    def _list_item(self, item: Element, marker: str) -> None:
        self._end_block()
        if self._inline:
            self._text(marker)
            self._element(item)
        else:
            self._item = marker, max(self._lists - 1, 0)
            self._element(item)
            self._item = None

    def _end_block(self) -> None:
        if self._inline:
            self._run.append(" ")
            return
        text, self._run = "".join(self._run), []
        if not without_entries(text).strip():
            return
        if self._preformatted:
            self._add("code", text)
        elif fields := form_fields(text):
            self.pieces += [Piece("pair", entry, label=label, depth=self._quotations) for label, entry in fields]
        elif self._item:
            self._add("item", self._item[0] + text.strip(), self._item[1])
        else:
            self._add("paragraph", text.strip())

    def _add(self, kind: PieceKind, text: str, level: int = 0, table: RawTable | None = None) -> None:
        kind = "furniture" if self._in_footer and not table else kind
        self.pieces.append(Piece(kind, without_entries(text), level, table=table, depth=self._quotations))
        self._item = None

    def _text(self, text: str | None) -> None:
        if text:
            text = text if self._preformatted else text.replace("\n", " ")
            self._run.append(struck(text) if self._struck else text)

    def _element(self, element: Element) -> None:
        tag, was_struck = element.tag, self._struck
        self._struck = was_struck or self._looks.is_struck(element)
        if tag in HEADING_LEVELS and not self._inline:
            self._end_block()
            number = self._item[0] if self._item else ""
            self._add("heading", number + self._line_of(element).rstrip("¶ "), HEADING_LEVELS[tag])
        elif tag == "table":
            self._table(element)
        elif tag == "dd" and not self._inline:
            self._definition(element)
        elif tag in BLOCKS or tag in HEADING_LEVELS:
            self.block(element)
        elif tag == "br":
            self._line_break()
        elif tag == "sup":
            self._run.append(raised(self._line_of(element)))
        elif tag in CONTROLS:
            self._run.append(f"\t{shown_by(element)} " if element.getparent().tag == "label" else shown_by(element))
        elif tag in _MATH_SIGNS:
            self._run.append(_MATH_SIGNS[tag].join(self._line_of(part).strip() for part in element))
        elif element.get("class") != "headerlink":
            margin = " " if tag in SET_APART else ""
            self._text(margin)
            self._children(element)
            self._text(margin)
            if tag == "a":
                self.links.append(element)
        self._struck = was_struck

    def _line_break(self) -> None:
        """Two in a row part paragraphs."""
        if not self._preformatted and "".join(self._run[-2:]).rstrip(" ").endswith("\n"):
            self._end_block()
        else:
            self._run.append("\n")

    def _line_of(self, element: Element) -> str:
        outer = self._run, self._inline
        self._run, self._inline = [], True
        self._children(element)
        line = "".join(self._run)
        self._run, self._inline = outer
        return without_entries(line)

    def _definition(self, definition: Element) -> None:
        """Its first paragraph is the value of the term before it."""
        self._end_block()
        first, term = len(self.pieces), definition.getprevious()
        self.block(definition)
        if first and term is not None and term.tag == "dt" and "".join(term.itertext()).strip():
            found = self.pieces[first - 1 : first + 1]
            if [piece.kind for piece in found] == ["paragraph", "paragraph"]:
                self.pieces[first - 1 : first + 1] = [replace(found[1], kind="pair", label=found[0].text)]

    def _table(self, table: Element) -> None:
        groups = list(row_groups(table))
        if self._inline and any(holds_data and len(rows) > 1 for holds_data, rows in groups) and _is_in_cell(table):
            self._inner_tables.append(table)  # A cell cannot hold a grid, so it follows the table that it is in.
            return
        if self._inline or not groups:
            self.block(table)
            return
        self._end_block()
        caption = " ".join(map(self._line_of, table.iterfind("caption")))
        for holds_data, rows in groups:
            if holds_data:
                self._add("table", caption, table=grid_of(rows, self._looks, self._cell_text))
            else:
                self._add("paragraph", caption)
            inner, self._inner_tables, caption = self._inner_tables, [], ""
            for element in inner if holds_data else rows:
                self._element(element)

    def _cell_text(self, cell: Element) -> str:
        was_struck = self._struck
        self._struck = was_struck or self._looks.is_struck(cell) or self._looks.is_struck(cell.getparent())
        text, self._struck = self._line_of(cell), was_struck
        return text


def _number(attribute: str | None, otherwise: int) -> int:
    return int(attribute) if attribute and attribute.isdecimal() and len(attribute) < 10 else otherwise


def _is_in_cell(table: Element) -> bool:
    holder = next(table.iterancestors("td", "th", *HEADING_LEVELS), None)
    return holder is not None and holder.tag not in HEADING_LEVELS


def _is_quotation(element: Element) -> bool:
    """Gmail indents with a blockquote that has no border, and forwards in a `gmail_quote` that has no blockquote."""
    if element.tag == "blockquote":
        return element.get("type") == "cite" or "border:none" not in element.get("style", "").replace(" ", "")
    names = element.get("class", "").split()
    return ("gmail_quote" in names or "yahoo_quoted" in names) and element.find("blockquote") is None
