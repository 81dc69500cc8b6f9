"""The text of an OpenDocument paragraph, with what its form controls show."""

from collections.abc import Callable, Iterator

from askwell.documents.readers.formatting import box, entered, in_font, raised, struck
from askwell.documents.readers.office.opendocument.lists import STYLE, TEXT, XML_ID
from askwell.documents.readers.office.opendocument.styles import DRAW, FORM, OFFICE, Look, Styles, is_raised, is_struck
from askwell.documents.readers.office.packages import Element

LINK = "{http://www.w3.org/1999/xlink}href"
PARAGRAPHS = (TEXT + "p", TEXT + "h")
UNSEEN = frozenset(
    TEXT + name for name in ("tracked-changes", "page-number", "page-count", "note-citation", "number", "placeholder")
) | {OFFICE + "forms"}
CHARACTERS = {TEXT + "s": " ", TEXT + "tab": "\t", TEXT + "line-break": "\n"}
MOST_SPACES = 80


class Runs:
    def __init__(self, styles: Styles, content: Element, link: Callable[[str, str], None]) -> None:
        """`link` is given each link's address and words."""
        self.asides: list[Element] = []
        """The notes, comments and frames that the paragraphs so far refer to."""
        self._styles, self._link = styles, link
        controls = (one for form in content.iter(FORM + "form") for one in form)
        self._controls = {one.get(XML_ID) or one.get(FORM + "id"): one for one in controls}

    def text(self, element: Element, outer: Look) -> str:
        look = self._styles.look(element, outer)
        parts = [_shown(element.text, look)]
        for child in element:
            parts += self._child(child, look), _shown(child.tail, look)
        return "".join(parts)

    def looks(self, element: Element, outer: Look) -> Iterator[Look]:
        """That of each stretch of words in an element."""
        look = self._styles.look(element, outer)
        if (element.text or "").strip() or any((child.tail or "").strip() for child in element):
            yield look
        for child in element:
            if child.tag not in (TEXT + "note", OFFICE + "annotation"):
                yield from self.looks(child, look)

    def control(self, reference: Element) -> str:
        control = self._controls.get(reference.get(DRAW + "control"))
        if control is None or control.tag in (FORM + "password", FORM + "hidden", FORM + "button"):
            return ""
        label = control.get(FORM + "label", "")
        if control.tag in (FORM + "checkbox", FORM + "radio"):
            state = control.get(FORM + "current-state") or control.get(FORM + "current-selected")
            return f"{box(state in ('checked', 'true'))}{label} "
        chosen = [one.get(FORM + "label", "") for one in control if one.get(FORM + "current-selected") == "true"]
        return f"{label} " if label else entered(", ".join(chosen) or control.get(FORM + "current-value", ""))

    def _child(self, child: Element, look: Look) -> str:
        tag = child.tag
        if tag in CHARACTERS:
            return CHARACTERS[tag] * min(int(child.get(TEXT + "c", 1)), MOST_SPACES)
        if tag == DRAW + "control":
            return self.control(child)
        if tag in (TEXT + "note", OFFICE + "annotation") or tag.startswith(DRAW):
            self.asides.append(child)
            return ""
        if tag.endswith("}fieldmark"):
            return _word_field(child)
        if tag in UNSEEN or _stated(child, "showing-place-holder") == "true":
            return ""
        text = self.text(child, look)
        if tag == TEXT + "a":  # Addresses are relative to the inside of the package.
            self._link(child.get(LINK, "").removeprefix("../"), text)
        if _stated(child, "checkbox") == "true":
            return box(_stated(child, "checked") == "true")
        return entered(text) if tag.endswith(("}content-control", "}text-input", "}drop-down")) else text


def _shown(text: str | None, look: Look) -> str:
    if not text or look.get(TEXT + "display") == "none":
        return ""
    text = in_font(text.replace("\n", " "), look.get(STYLE + "font-name", ""))
    text = raised(text) if is_raised(look) else text
    return struck(text) if is_struck(look) else text


def _stated(element: Element, name: str) -> str:
    """An attribute of one of LibreOffice's own namespaces."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")


def _word_field(field: Element) -> str:
    """A box or a list as LibreOffice keeps Word's."""
    settings = [(_stated(one, "name"), _stated(one, "value")) for one in field]
    if _stated(field, "type").endswith("FORMCHECKBOX"):
        return box(("Checkbox_Checked", "true") in settings)
    entries = [value for name, value in settings if name == "Dropdown_ListEntry"]
    chosen = int(dict(settings).get("Dropdown_Selected", -1))
    return entered(entries[chosen]) if 0 <= chosen < len(entries) else ""
