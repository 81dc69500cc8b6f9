import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QInputDialog

from askwell import Project

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def page(window, settle, tmp_path):
    for name, text in {
        "farm/hunt.txt": "😀 The red fox chased a <b>hen</b>.\n\nGeese hid in the pond.",
        "farm/barn.md": "# Barn\n\nA fox sleeps in the red barn, near the geese.",
        "town/park.txt": "Geese live by the pond in the park.",
    }.items():
        (path := tmp_path / "notes" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    window.session.project.init(annotate=False)
    window.session.project.add(tmp_path / "notes")
    page = window.show_page("Search")
    settle()
    page.box.setFocus()
    return page


@pytest.fixture
def type_in(page, qtbot, settle):
    """Call it to replace the query key by key, without Enter."""

    def type_in(text):
        page.box.selectAll()
        qtbot.keyClicks(page.box, text)
        qtbot.waitUntil(lambda: not page.pause.isActive(), timeout=60_000)
        settle()

    return type_in


@pytest.fixture
def choose(settle):
    """Call it to pick from a button's menu, with a text if the choice asks for one."""

    def choose(button, title, answer=None):
        button.click()
        menu = QApplication.activePopupWidget()
        next(action for action in menu.actions() if action.text() == title).trigger()
        menu.close()
        if answer is not None:
            dialog = button.findChildren(QInputDialog)[-1]
            dialog.setTextValue(answer)
            dialog.accept()
        settle()

    return choose


def listed(page):
    return [entry.hit.document.replace("\\", "/").rpartition("/")[2] for entry in page.list.entries.rows]


def test_results_come_as_you_type_and_open_with_their_matches_marked(page, type_in, press):
    type_in("chas")
    assert listed(page) == ["hunt.txt"]
    type_in('"red fox"')
    assert [entry.divider for entry in page.list.entries.rows] == ["", "Without the exact phrase"]
    assert page.status.text() == "2 results." and "<b>hen</b>" in page.list.entries.index(0, 0).data()
    assert [mark.span.of(page.pane.viewer.document.text) for mark in page.pane.viewer.marks[1:]] == ["red fox"]
    press(Qt.Key.Key_Down)
    press(Qt.Key.Key_Down)
    assert page.pane.viewer.document.title == "Barn"
    press(Qt.Key.Key_I, CONTROL)
    assert page.pane.why.isVisible() and page.pane.why.topLevelItem(0).text(1) == f"{page.found.results[1].score:.3f}"
    assert not page.grab().isNull()


def test_f3_goes_round_a_result_s_matches(page, press):
    press("chased pond -park")
    seen = []
    for _ in range(2):
        press(Qt.Key.Key_F3)
        seen.append((page.pane.place.text(), page.pane.viewer.marks[-1].span.of(page.pane.viewer.document.text)))
    assert seen == [("Match 2 of 2", "pond"), ("Match 1 of 2", "chased")]


def test_a_fault_is_underlined_and_the_last_results_stay(page, type_in):
    type_in("park")
    type_in("#combine(#wieght(2 fox))")
    assert page.box.fault.of(page.box.text()) == "#wieght(" and "Try #weight" in page.status.text()
    assert listed(page) and not page.grab().isNull()
    type_in("#1(red barn)")
    assert page.box.fault is None and listed(page) == ["barn.md"]


def test_operators_and_fields_are_completed(page, qtbot, type_in):
    type_in("#comb")
    qtbot.keyClick(page.box.popup, Qt.Key.Key_Tab)
    qtbot.keyClicks(page.box, "barn.hea")
    qtbot.keyClick(page.box.popup, Qt.Key.Key_Down)
    qtbot.keyClick(page.box.popup, Qt.Key.Key_Return)
    assert page.box.text() == "#combine(barn.heading"


def test_did_you_mean(page, press, settle):
    press("chasde")
    assert not listed(page) and page.suggestion.text() == "Did you mean: chased"
    page.suggestion.click()
    settle()
    assert (page.box.text(), listed(page)) == ("chased", ["hunt.txt"])


def test_filters(page, press, settle):
    def pick(box, ending):
        box.setCurrentIndex(box.findText(ending, Qt.MatchFlag.MatchEndsWith))
        box.activated.emit(box.currentIndex())
        settle()

    press("geese")
    pick(page.filters.folder, "farm")
    assert sorted(listed(page)) == ["barn.md", "hunt.txt"]
    pick(page.filters.file_type, "TXT")
    pick(page.filters.ranked, "Sentences")
    assert [entry.snippet.text for entry in page.list.entries.rows] == ["Geese hid in the pond."]
    page.filters.since.setFocus()
    press("soon")
    assert "Cannot read soon as a date" in page.status.text()


def test_a_marked_result_adds_words_that_can_be_removed(page, press, settle):
    press("park")
    press(Qt.Key.Key_B, CONTROL)
    assert sorted(page.added.chips) == ["geese", "pond"] and len(listed(page)) == 3
    page.added.chips["geese"].click()
    settle()
    assert list(page.added.chips) == ["pond"] and sorted(listed(page)) == ["hunt.txt", "park.txt"]


def test_a_saved_search_keeps_its_options(page, press, choose, type_in, project):
    press("fox")
    choose(page.options, "Smoothing rules…", "method:jm")
    scores = page.found.results.hits
    choose(page.saved, "Save this search…", "R&D")
    choose(page.options, "Smoothing rules…", "")
    type_in("park")
    choose(page.saved, "R&&D")
    assert (page.box.text(), page.found.results.hits) == ("fox", scores)
    assert project.saved_searches.get("R&D").rule == "method:jm" and scores[0].score < 0


def test_exports_and_runs(page, press, settle, tmp_path, window):
    press("pond")
    page.export_to(tmp_path / "out.csv")
    (tmp_path / "topics").write_text("<top><num>7<title>barn</top><top><num>8<title>#oops(x)</top>")
    page.options.write_run(tmp_path / "topics", tmp_path / "run")
    settle()
    assert len(list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))) == 2
    assert (tmp_path / "run").read_text().startswith("7 Q0") and "lacks topic 8" in window.banner.message.text()


def test_results_follow_other_projects_and_removals(page, press, settle, tmp_path, write_jsonl, session):
    with Project(tmp_path / "other.askwell") as other:
        other.add(write_jsonl("more.jsonl", [{"id": "zoo", "text": "A park with owls."}]), wait=False)
    press("park")
    page.options.toggle_project(other.path)
    settle()
    assert sorted(listed(page)) == ["park.txt", "zoo"]
    session.documents.remove([str(tmp_path / "notes" / "town")])
    settle()
    assert listed(page) == ["zoo"] and page.pane.viewer.document.text == "A park with owls."
