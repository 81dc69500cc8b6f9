"""Making files for the readers of marked-up formats, and looking at the blocks that they find."""

import io
import zipfile


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in members.items():
            package.writestr(name, content)
    return buffer.getvalue()


def saved(file):
    file.save(buffer := io.BytesIO())
    return buffer.getvalue()


def members_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return {name: package.read(name) for name in package.namelist()}


def spans(document, kind):
    return [block.span.of(document.text) for block in document.blocks if block.kind == kind]


def items(document):
    return [(block.span.of(document.text), block.level) for block in document.blocks if block.kind == "item"]


def pairs(document):
    found = (block for block in document.marked if block.kind == "pair")
    return [(block.lead.of(document.text), block.span.of(document.text)) for block in found]


def headings(document):
    """Each heading, and the text that it applies to."""
    return {
        document.text[one.start : one.end]: document.text[one.end : end].strip() for one, end in document.headings()
    }
