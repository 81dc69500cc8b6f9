"""Each outcome and form of answer on the Ask page, from the sample and a few leases."""

import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from askwell import sample
from askwell.answers import Answers
from askwell.language.models import downloads
from askwell.spans import Span
from askwell_desktop.ask.outcome import PROBABLE
from askwell_desktop.ask.passage import Passage, brief_markup, passage_markup
from askwell_desktop.session import download_jobs

Key = Qt.Key
FILES = {
    "lease_mill_lane.txt": "The monthly rent is $980.",
    "lease_orchard_close.txt": "The monthly rent is $2,100.",
    "camp.md": "Campers must bring these items:\n\n- a tent\n- a torch\n- a sleeping bag\n",
}
LAUNCHED = "When was Voyager 1 launched?"
PHOTOGRAPHS = "Can I take photographs in the galleries?"


@pytest.fixture
def project(project, tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    project.init(annotate=False)
    ours = ("visitor-guide.pdf", "lecture.mbox", "voyager.html")
    project.add([*(tmp_path / name for name in FILES), *(sample.FOLDER / name for name in ours)])
    return project


@pytest.fixture
def page(window):
    return window.page("Ask")


def lines(widget):
    return [label.text() for label in widget.findChildren(QLabel) if label.isVisible()]


def marked(card):
    return [part.partition(">")[2].partition("</b>")[0] for part in card.findChild(Passage).text().split("<b ")[1:]]


def shown(page, found):
    page.asker.answered.emit(found)
    QApplication.processEvents()
    return page.answers.cards


def test_an_answer_a_probable_passage_and_nothing_look_different(page, press):
    press(LAUNCHED)
    found, card = page.answers.found, page.answers.cards[0]
    assert page.status.text() == "Answer" and lines(card)[0] == found.best.text and marked(card) == [found.best.text]

    card = shown(page, replace(found, form="passage"))[0]
    assert lines(card)[0] == PROBABLE and found.best.text not in lines(card) and marked(card) == [found.best.text]

    press("Who launched the probe HX-4417?")
    assert page.status.text() == "Nothing found" and any("“HX-4417”" in line for line in lines(page.answers))
    assert page.answers.cards[0].response.answer is None and not marked(page.answers.cards[0])


def test_a_passage_that_was_asked_for_is_the_answer_and_keeps_its_steps(page, press):
    press("How do I book a school visit?")
    card = page.answers.cards[0]
    assert page.status.text() == "Answer" and PROBABLE not in lines(card)
    assert card.findChild(Passage).text().count("<p ") >= 4 and "3. Pay the deposit" in card.accessibleName()


def test_yes_comes_with_its_sentence_and_condition_and_can_be_confirmed(page, press, project):
    press(PHOTOGRAPHS)
    found, card = page.answers.found, page.answers.cards[0]
    assert lines(card)[:2] == ["Yes", "Condition: as long as you do not use a flash"]
    assert marked(card)[0].startswith("You may take photographs")
    press(Key.Key_Down)
    press(Key.Key_R)
    assert [(one.text, one.right) for one in project.labels.verdicts(PHOTOGRAPHS)] == [("yes", True)]
    assert {"Yes", "Confirmed"} <= set(lines(page.answers.cards[0]))

    passage, *words = shown(page, replace(found, form="passage"))
    assert lines(passage)[0] == PROBABLE and passage.response.answer is None
    assert [lines(card)[0] for card in words] == ["Yes", "No"]


def test_a_corrected_mail_stands_beside_the_older_which_opens_and_is_judged(page, press):
    press("When is the spring lecture?")
    newer, older = page.answers.cards[:2]
    assert newer.y() == older.y() and (newer.response.text, older.response.text) == ("24 April", "10 April")
    assert {"Older, overruled", "Spring lecture, 2025-03-03"} <= set(lines(older))
    press(Key.Key_Down)
    press(Key.Key_Down)
    assert "10 April" in page.inspector.document.document.text
    press(Key.Key_W)
    assert page.answers.cards[0].response.text == "24 April"
    assert [card.response.text for card in page.answers.cards if "Marked wrong" in lines(card)] == ["10 April"]


def test_each_item_of_a_list_is_judged_alone(page, press):
    press("Which items must campers bring?")
    items = [card.response.text for card in page.answers.cards[:3]]
    assert page.status.text() == "A list of 3 items" and items == ["a tent", "a torch", "a sleeping bag"]
    press(Key.Key_Down)
    for _ in items:
        press(Key.Key_R)
        press(Key.Key_Down)
    assert page.status.text() == "A list of 3 items"
    assert all("Confirmed" in lines(card) for card in page.answers.cards[:3])


def test_each_side_of_a_comparison_has_its_passage_and_its_mark(page, press):
    press("How do Mill Lane and Orchard Close compare on monthly rent?")
    left, right = page.answers.cards[:2]
    assert left.y() == right.y() and [lines(card)[0] for card in (left, right)] == ["Mill Lane", "Orchard Close"]
    assert "980" in marked(left)[0] and "2,100" in marked(right)[0]
    press(Key.Key_Down)
    press(Key.Key_Down)
    assert "orchard" in page.inspector.document.document.name
    press(Key.Key_R)
    assert ["Confirmed" in lines(card) for card in page.answers.cards[:2]] == [False, True]


def test_the_reading_says_where_it_looked(page, press):
    press("What is the monthly rent in lease_mill_lane?")
    assert "IN" in lines(page.reading) and page.reading.within.text() == "lease_mill_lane"
    assert "lease" not in page.reading.constants.text() and "980" in page.answers.cards[0].response.text
    press("What is the monthly rent?")
    assert "IN" not in lines(page.reading)


def test_the_likeliest_passage_is_glimpsed_and_stays_put_as_the_answer_settles(page, press, monkeypatch):
    def place():
        passage = page.answers.cards[0].findChild(Passage)
        return passage.mapTo(page, passage.rect().topLeft()), passage.width()

    press(LAUNCHED)
    found, settled = page.answers.found, place()
    monkeypatch.setattr(type(page.asker), "is_busy", True)
    page.asker.began.emit()
    page.asker.read.emit(found.analysis)
    page.asker.glimpsed.emit(Answers(found.analysis, (), False, nearest=found.best.evidence[:1]))
    QApplication.processEvents()
    (card,) = page.answers.cards
    assert page.status.text() == "Still reading…" and not any("No answer" in line for line in lines(page.answers))
    assert (place()[0] - settled[0]).manhattanLength() <= 2 and place()[1] == settled[1]
    for partial in (found, replace(found, answered=False)):
        page.asker.glimpsed.emit(partial)
        assert page.answers.cards == [card]


@pytest.fixture
def slow_download(session, monkeypatch):
    """The later models are missing, and arrive when the event is set."""
    arrived, missing = threading.Event(), set(download_jobs.LATER)
    is_fetched, fetch = downloads.is_fetched, downloads.fetch

    def slowly(name, progress=None):
        while name in missing and not arrived.wait(0.02):
            progress(f"Downloading the {name}", 1, 2)
        missing.discard(name)
        return fetch(name)

    monkeypatch.setattr(downloads, "is_fetched", lambda name: name not in missing and is_fetched(name))
    monkeypatch.setattr(downloads, "fetch", slowly)
    session.documents._warm.clear()
    session.documents.get_ready()
    yield arrived
    arrived.set()


def test_questions_are_answered_while_the_readers_download(page, window, slow_download, qtbot, settle):
    qtbot.waitUntil(lambda: "reader (4 of 6) · 50%" in window.statusBar().text.text(), timeout=60_000)
    page.ask(LAUNCHED)
    qtbot.waitUntil(lambda: "rough" in page.status.text(), timeout=60_000)
    assert "5 September 1977" in page.answers.found.best.evidence[0].quotation
    assert "Reader" not in dict(page.answers.found.stages)
    slow_download.set()
    settle()
    assert page.status.text() == "Answer" and "Reader" in dict(page.answers.found.stages)


def test_turning_the_reader_off_ends_its_download(page, session, slow_download, qtbot, settle, press):
    qtbot.waitUntil(lambda: session.jobs.is_running(download_jobs.KEY), timeout=60_000)
    page.bar.reader.click()
    settle()
    press(LAUNCHED)
    assert not session.project.has_reader and "rough" not in page.status.text()


@pytest.mark.parametrize(
    ("text", "paragraphs"),
    [
        ("A line that was wrapped only because it reached the edge of\nits file.\n\nAnother.", 2),
        ("Bring these things with you when you come to the camp site:\n- a tent\n- a torch", 3),
        ("Name: Mira\nOffice: Leeds", 2),
        ("Part\tPrice\tStock\nHX-1\t4", 2),
    ],
)
def test_a_passage_keeps_the_line_breaks_that_mean_something(text, paragraphs):
    assert passage_markup(text, Span(0, 0)).count("<p ") == paragraphs


def test_rows_make_a_grid_and_a_mark_may_cross_lines():
    markup = passage_markup("Part\tPrice\n<b>\t4", Span(15, 16))
    assert markup.count("<td") == 4 and "&lt;b&gt;" in markup and "<b style=''>4</b>" in markup
    assert passage_markup("- one\n- two", Span(2, 11)).count("<b ") == 2
    assert brief_markup("Dear all,\n\nIt is at 9.\n\nIdris", Span(20, 21)) == "It is at <b style=''>9</b>."
