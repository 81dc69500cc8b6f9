import random
import re
from itertools import pairwise

import pytest
from hypothesis import given, settings, strategies as st
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QDesktopServices, QFontMetrics, QTextCursor, QTextDocument
from PySide6.QtWidgets import QApplication

from askwell.documents.model import Document, Extent
from askwell.documents.structure.blocks import Block
from askwell.documents.tables.table import Grid
from askwell.spans import Span
from askwell_desktop import theme
from askwell_desktop.widgets.chooser import Chooser
from askwell_desktop.widgets.marks import Mark
from askwell_desktop.widgets.offsets import Offsets

Key, CONTROL, SHIFT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
AWKWARD = st.lists(st.sampled_from(["a", " ", "\r\n", "\n", "\r", "😀", "é", "\u00a0", "\u2028", "\u2029", "\t", "\0"]))
WORDS = ["Oslo", "a😀b", "1,250.50", "(7)", "<b>R&D</b>", "café", "𝒳ray", "harbourmasters", "$40"]


def yellow_columns(view):
    """The x of each pixel that is painted as an answer."""
    image, yellow = view.text.viewport().grab().toImage(), QColor(theme.colours().answer_soft).rgb()
    return {x for x in range(image.width()) for y in range(0, image.height(), 2) if image.pixel(x, y) == yellow}


def random_document(chance):
    def phrase(most):
        return " ".join(chance.choices(WORDS, k=chance.randint(1, most)))

    text, grids = "", []
    for _ in range(6):
        if chance.random() < 0.5:
            text += chance.choice(["", "1. ", "- ", "Name: "]) + phrase(30) + chance.choice(["\n\n", "\r\n\r\n", "\n"])
            continue
        width, is_merged = chance.randint(2, 12), chance.random() < 0.5
        rows = [
            [phrase(4) if chance.random() < 0.8 else "" for _ in range(width)] for _ in range(chance.randint(4, 12))
        ]
        if is_merged:
            rows[0][1] = rows[3][0] = ""
        table, merges = "\n".join(map("\t".join, rows)), ((0, 0, 1, 2), (2, 0, 2, 1)) * is_merged
        grids.append(Grid(Span(len(text), len(text) + len(table)), 1, chance.randint(0, 1), merges=merges))
        text += table + "\n\n"
    return Document("random", text, grids=tuple(grids))


@settings(max_examples=200, deadline=None, derandomize=True)
@given(AWKWARD, AWKWARD)
def test_offsets_agree_with_qt(qapp, before, after):
    text = "".join([*before, "Oslo", *after])
    document = QTextDocument()
    QTextCursor(document).insertText(text)
    found, offsets, start = document.find("Oslo"), Offsets(text), text.index("Oslo")
    assert (offsets.to_qt(start), offsets.to_qt(start + 4)) == (found.selectionStart(), found.selectionEnd())
    assert (offsets.to_python(found.selectionStart()), offsets.to_python(found.selectionEnd())) == (start, start + 4)


@pytest.mark.parametrize(
    "text", ["😀 Who was born in 1815?", "Intro\r\n\r\nAda was born in 1815.", "<b>R&D</b> 1815", "a\0b\rc\u2029 1815"]
)
def test_marks_and_selections_cover_exactly_their_characters(view, show, span_of, point_of, qtbot, settle, text):
    year = span_of("1815", text)
    show(Document("d", text), Mark(year, "answer"))
    painted = yellow_columns(view)
    assert (min(painted), max(painted)) == pytest.approx((point_of(year.start).x(), point_of(year.end).x()), abs=2)
    qtbot.mouseDClick(view.text.viewport(), Qt.MouseButton.LeftButton, pos=point_of(year.start + 2))
    assert view.selection() == year
    view.text.setFocus()
    qtbot.keyClick(view.text, Key.Key_A, CONTROL)
    qtbot.keyClick(view.text, Key.Key_C, CONTROL)
    settle()
    assert QApplication.clipboard().text() == text


def test_mouse_and_keys_select_exactly_the_stored_characters_in_prose_and_cells(view, show, point_of, drag, qtbot):
    chance, in_cells = random.Random(7), 0
    for _ in range(25):
        view.resize(chance.randint(420, 900), 400)
        show(document := random_document(chance))
        words = [Span(*found.span()) for found in re.finditer(r"\S+", document.text)]
        for word in chance.sample(words, 12):
            start = chance.randrange(word.start, word.end)
            wanted = Span(start, chance.randint(start + 1, word.end))
            in_cells += document.table_at(start) is not None
            view.go_to(start)
            drag(view.text.viewport(), point_of(wanted.start), point_of(wanted.end))
            assert view.selection() == wanted
            view.go_to(start)
            for _ in range(wanted.end - start):
                qtbot.keyClick(view.text, Key.Key_Right, SHIFT)
            assert view.selection() == wanted
    assert in_cells > 100


def test_down_and_up_go_through_any_document_with_the_caret_in_sight(view, show, point_of, qtbot):
    chance = random.Random(11)
    for _ in range(8):
        show(document := random_document(chance))
        for key, goal in ((Key.Key_Down, len(document.text)), (Key.Key_Up, 0)):
            for _ in range(400):
                if view.text.selection.caret != goal:
                    qtbot.keyClick(view.text, key)
                    assert point_of(view.text.selection.caret)
            assert view.text.selection.caret == goal


def test_each_kind_of_block_has_a_look_of_its_own(view, show, span_of):
    names = ["Title", "Part", "Prose", "Outer", "Inner", "1. First", "x = 1", "Earlier", "Footer", "Was 40", "Fee: 55"]
    text = "\n\n".join(names)
    at = {name: span_of(name, text) for name in [*names, "40", "Fee:"]}
    extents = [
        extent
        for name in names[:2]
        for extent in (Extent("section", at[name].start, len(text)), Extent("heading", at[name].start, at[name].end))
    ]
    blocks = [Block("item", at["Outer"]), Block("item", at["Inner"], level=1), Block("code", at["x = 1"])]
    blocks += [Block("quoted", at["Earlier"], level=2), Block("furniture", at["Footer"]), Block("struck", at["40"])]
    show(Document("d", text, extents=tuple(extents), marked=tuple(blocks)))
    title, part, prose, outer, inner, first, code, earlier, footer, was, fee = (
        view.text.flow.line(2 * number) for number in range(len(names))
    )
    assert title.font.pointSizeF() > part.font.pointSizeF() > prose.font.pointSizeF() > footer.font.pointSizeF()
    assert prose.indent < outer.indent < inner.indent and outer.bullet != inner.bullet
    assert first.caret(at["1. First"].start + 3).left() >= outer.indent - 1 and not first.bullet
    assert (
        len({QFontMetrics(code.font).horizontalAdvance(letter) for letter in "iW"}) == 1
        and earlier.quoted == 2
        and footer.is_muted
    )
    assert was.looks == [(at["40"], "struck")] and fee.looks == [(at["Fee:"], "label")]


def test_a_long_value_wraps_under_itself(view, show, point_of):
    show(Document("d", text := "Remarks\t" + "a word " * 30))
    points = [point_of(position) for position in range(len("Remarks\t"), len(text))]
    assert points[-1].y() > points[0].y() and min(point.x() for point in points) == points[0].x()


def test_of_a_huge_document_only_what_is_in_sight_is_laid_out(view, show, span_of, point_of, qtbot):
    text = "".join(f"word{number:07} " for number in range(100_000)) + "The key is blue."
    blue = span_of("blue", text)
    show(Document("d", text), Mark(blue, "answer"))
    assert view.text.flow.line.cache_info().currsize < 5
    assert yellow_columns(view) and point_of(blue.start)

    view.text.overall_bar.setValue(600_000)
    assert abs(view.text.place() - 600_000) < 1000
    places = []
    for _ in range(40):
        qtbot.keyClick(view.text, Key.Key_PageDown)
        places.append(view.text.overall_bar.value())
    assert all(0 < after - before < 3000 for before, after in pairwise(places))
    qtbot.keyClick(view.text, Key.Key_Home, CONTROL)
    assert view.text.shown_text().startswith("word0000000") and point_of(0)


def test_a_mails_thread_is_listed_and_opened(view, show, project, settle, qtbot):
    for number in (1, 0):
        fields = {"from": f"writer{number}@example.org", "date": f"2024-03-0{number + 1}", "thread": "Plans"}
        project.library.put(Document(f"mail {number}", f"Note {number}.", fields=fields))
    show("mail 1")
    assert view.mails.isVisible()
    view.mails.click()
    settle()
    chooser = view.findChild(Chooser)
    assert [chooser.list.item(row).text() for row in range(2)] == ["writer0@example.org", "writer1@example.org"]
    qtbot.keyClick(chooser.filter, Key.Key_Return)
    settle()
    assert "Note 0." in view.text.shown_text()
    show(Document("d", "No mail"))
    assert not view.mails.isVisible()


def test_a_document_opens_in_its_own_program_but_a_script_is_never_run(view, show, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()) or True)
    for name in ("notes.txt", "setup.bat"):
        (tmp_path / name).write_text("words")
        show(Document(name, "words", path=str(tmp_path / name)))
        view.open_outside()
    assert opened == [str(tmp_path / "notes.txt"), str(tmp_path)]
