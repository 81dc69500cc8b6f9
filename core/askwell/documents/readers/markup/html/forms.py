"""What a form's controls show."""

from askwell.documents.readers.formatting import box, entered
from askwell.documents.readers.office.packages import Element

CONTROLS = ("input", "select", "textarea")
_BOXES = ("checkbox", "radio")
_NO_ENTRY = ("hidden", "password", "submit", "reset", "button", "image", "file", "search")


def shown_by(control: Element) -> str:
    """A list with nothing chosen shows its first option, which nobody picked."""
    kind = control.get("type", "").lower()
    if control.tag == "select":
        return entered(", ".join("".join(option.itertext()) for option in control.iterfind(".//option[@selected]")))
    if control.tag == "textarea":
        return entered(control.text or "")
    if kind in _BOXES:
        return box("checked" in control.attrib)
    return "" if kind in _NO_ENTRY else entered(control.get("value", ""))


def join_labels(root: Element) -> None:
    """Move each control next to its label: a box before it, an entry after it. A table keeps its cells as they are."""
    controls = {control.get("id"): control for control in root.iter(*CONTROLS) if control.get("id")}
    for label in list(root.iter("label")):
        control = controls.pop(label.get("for"), None)
        control = next(label.iter(*CONTROLS), None) if control is None else control
        if control is None or _cell_of(control) is not _cell_of(label) or control in label.iterancestors():
            continue
        if control.get("type", "").lower() in _BOXES:
            _take_out(control)
            control.tail, label.text = label.text, None
            label.insert(0, control)
        elif label not in control.iterancestors():
            _take_out(control)
            label.append(control)


def _cell_of(element: Element) -> Element | None:
    return next(element.iterancestors("td", "th"), None)


def _take_out(element: Element) -> None:
    """lxml would take the text that follows it along."""
    before, parent, tail = element.getprevious(), element.getparent(), element.tail or ""
    if before is None:
        parent.text = (parent.text or "") + tail
    else:
        before.tail = (before.tail or "") + tail
    element.tail = None
    parent.remove(element)
