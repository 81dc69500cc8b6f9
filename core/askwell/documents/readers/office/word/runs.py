"""The text of a Word paragraph, with what its form fields show."""

from collections.abc import Callable, Iterator

from askwell.documents.readers.formatting import ENTRY_OFF, ENTRY_ON, box, entered, in_font, raised, struck
from askwell.documents.readers.office.drawings import GRAPHICS
from askwell.documents.readers.office.equations import EQUATION, equation_text
from askwell.documents.readers.office.ooxml import COMPATIBILITY, RELATION, TRUE
from askwell.documents.readers.office.packages import Element
from askwell.documents.readers.office.word.styles import Styles, W, is_on, value_of

W14 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
PARAGRAPH, TABLE, RUN, TEXT, CONTROL = (W + name for name in ("p", "tbl", "r", "t", "sdt"))
UNSEEN = frozenset({W + "del", W + "moveFrom", W + "pPr", W + "rPr", W + "sdtPr", COMPATIBILITY + "Fallback"})
CHARACTERS = {W + "tab": "\t", W + "ptab": "\t", W + "br": "\n", W + "cr": "\n", W + "noBreakHyphen": "-"}


def within(element: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with these tags, through content controls and other wrappers."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in UNSEEN and not _only_prompts(child):
            yield from within(child, *tags)


def _only_prompts(element: Element) -> bool:
    """Whether it is a control around paragraphs that says no more than "Click here to enter text"."""
    return element.tag == CONTROL and _is_unfilled(element) and element.find(f"{W}sdtContent/{W}p") is not None


def _is_unfilled(control: Element) -> bool:
    return is_on(control.find(f"{W}sdtPr/{W}showingPlcHdr"))


class Runs:
    def __init__(self, styles: Styles, notes: dict[tuple[str, str], Element], link: Callable[[str, str], None]) -> None:
        """`link` is given each hyperlink's relationship id and words."""
        self.asides: list[Element] = []
        """The notes, text boxes and charts that the paragraphs so far refer to."""
        self._styles, self._notes, self._link = styles, notes, link
        self._paragraph_style = ""
        self._fields: list[bool] = []
        """For each open field, whether it is one to type in."""

    def text(self, paragraph: Element) -> str:
        self._paragraph_style = value_of(paragraph, f"pPr/{W}pStyle")
        return self._inline(paragraph)

    def is_bold(self, cell: Element) -> bool:
        looks = [
            self._styles.run_look(run, value_of(paragraph, f"pPr/{W}pStyle"))
            for paragraph in within(cell, PARAGRAPH)
            for run in within(paragraph, RUN)
            if run.findtext(TEXT, "").strip() and value_of(run, f"rPr/{W}vertAlign") != "superscript"
        ]
        return bool(looks) and all(is_on(look.get("b")) for look in looks)

    def _inline(self, element: Element) -> str:
        parts = []
        for child in element:
            tag = child.tag
            if tag == TEXT:
                parts.append(child.text or "")
            elif tag == RUN:
                parts.append(self._run(child))
            elif tag in CHARACTERS:
                parts.append(CHARACTERS[tag])
            elif tag == W + "sym":
                sign = in_font(chr(int(child.get(W + "char", "20"), 16)), child.get(W + "font", ""))
                parts.append("" if "\ue000" <= sign <= "\uf8ff" else sign)
            elif tag == EQUATION:
                parts.append(equation_text(child))
            elif tag == CONTROL:
                parts.append(self._control(child))
            elif tag == W + "fldChar":
                parts.append(self._field(child))
            elif tag == W + "txbxContent" or tag in GRAPHICS:
                self.asides.append(child)
            elif (tag, child.get(W + "id")) in self._notes:
                self.asides.append(self._notes.pop((tag, child.get(W + "id"))))
            elif tag not in UNSEEN:
                parts.append(self._inline(child))
                if tag == W + "hyperlink":
                    self._link(child.get(RELATION + "id", ""), parts[-1])
        return "".join(parts)

    def _run(self, run: Element) -> str:
        look = self._styles.run_look(run, self._paragraph_style)
        if is_on(look.get("vanish")) or ("rStyle" in look and look["rStyle"].get(W + "val") == "PlaceholderText"):
            return ""
        text = self._inline(run)
        if "rFonts" in look:
            text = in_font(text, look["rFonts"].get(W + "ascii", ""))
        if "vertAlign" in look and look["vertAlign"].get(W + "val") == "superscript":
            text = raised(text)
        return struck(text) if is_on(look.get("strike")) or is_on(look.get("dstrike")) else text

    def _control(self, control: Element) -> str:
        if (state := control.find(f"{W}sdtPr/{W14}checkbox")) is not None:
            return box(any(one.get(W14 + "val", "1") in TRUE for one in state.iterfind(W14 + "checked")))
        text = "" if _is_unfilled(control) else self._inline(control)
        is_made_by_word = any(control.find(f"{W}sdtPr/{W}{kind}") is not None for kind in ("citation", "docPartObj"))
        return text if is_made_by_word or ENTRY_ON in text else entered(text)

    def _field(self, edge: Element) -> str:
        """The form fields of older Words. A box and a list keep their state here, and have no text."""
        kind = edge.get(W + "fldCharType")
        if kind == "end":
            return ENTRY_OFF if self._fields and self._fields.pop() else ""
        if kind != "begin":
            return ""
        self._fields.append(edge.find(f"{W}ffData/{W}textInput") is not None)
        if (state := edge.find(f"{W}ffData/{W}checkBox")) is not None:
            checked = state.find(W + "checked")
            return box(is_on(state.find(W + "default") if checked is None else checked))
        if (choice := edge.find(f"{W}ffData/{W}ddList")) is not None:
            chosen = int(value_of(choice, "result") or value_of(choice, "default") or 0)
            return entered("".join(one.get(W + "val", "") for one in choice.findall(W + "listEntry")[chosen:][:1]))
        return ENTRY_ON if self._fields[-1] else ""
