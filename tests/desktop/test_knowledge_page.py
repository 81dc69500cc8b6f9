import pytest
from PySide6.QtCore import Qt

from askwell_desktop.widgets import dialogs

CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def project(mined):
    return mined


@pytest.fixture
def page(window, settle):
    page = window.show_page("Knowledge")
    settle()
    return page


def test_find_an_entity_and_walk_to_its_neighbour(page, press):
    entities = page.entities
    press("wesner")
    assert (entities.entity.name, entities.entity.aliases) == ("Erik Wesner", ("Wesner",))
    assert "he was born and raised in Raleigh" in entities.facts.evidence.toPlainText()
    first = entities.graph.neighbours()[0].name
    entities.graph.setFocus()
    press(Qt.Key.Key_Return)
    assert entities.entity.name == first
    press(Qt.Key.Key_Left, Qt.KeyboardModifier.AltModifier)
    assert entities.entity.name == "Erik Wesner"


def test_keys_judge_proposals_and_mining_follows(page, press, project, qtbot):
    press(Qt.Key.Key_J, CTRL)
    facts = page.proposals.facts
    first, second = facts.model.rows[:2]
    qtbot.keyClick(facts.table, Qt.Key.Key_A)
    press(Qt.Key.Key_R)
    assert [project.knowledge.graph.facts.get(fact.ids).verdict for fact in (first, second)] == [True, False]
    assert [fact.verdict for fact in facts.model.rows[:3]] == [True, False, None]
    assert project.knowledge.is_mined
    assert "2 judged" in page.summary.text()


def test_an_undone_verdict_leaves_its_row(page, press, window, settle, qtbot):
    press(Qt.Key.Key_J, CTRL)
    facts = page.proposals.facts
    first = facts.model.rows[0]
    qtbot.keyClick(facts.table, Qt.Key.Key_R)
    settle()
    assert facts.model.rows[0].verdict is False
    window.menus.undo.trigger()
    settle()
    assert [fact.verdict for fact in facts.model.rows if fact.ids == first.ids] == [None]


def test_each_kind_of_search(page, press):
    explore = page.explore
    press(Qt.Key.Key_G, CTRL)
    press("Tesla, Morgan")
    assert "Morgan financed Wardenclyffe Tower" in explore.evidence.toPlainText()
    explore.query.clear()
    press("?x born-in ?y; ?y located-in Poland")
    assert explore.results[0].cells[:2] == ("Marie Curie", "Warsaw")
    explore.query.clear()
    explore.kind.setCurrentText("Description")
    press("painkiller that does not upset the stomach")
    assert explore.results[0].cells[0] == "Tylenol has no adverse effects on the stomach."


def test_imported_markup_stays_text_and_is_exported(page, press, settle, tmp_path, monkeypatch):
    (tmp_path / "in.csv").write_text("<b>R&D</b>,reports to,Ada Quill\n")
    monkeypatch.setattr(dialogs, "file_to_open", lambda *_: tmp_path / "in.csv")
    monkeypatch.setattr(dialogs, "file_to_save", lambda *_: tmp_path / "out.csv")
    press(Qt.Key.Key_I, CTRL)
    press("R&D")
    assert page.entities.facts.evidence.toPlainText().startswith("<b>R&D</b> — reports to → Ada Quill")
    press(Qt.Key.Key_E, CTRL)
    press("CSV")
    assert "<b>R&D</b>,reports to,Ada Quill,1.0,imported" in (tmp_path / "out.csv").read_text(encoding="utf-8")


def test_removing_a_document_takes_its_entities_off_the_page(page, session, settle):
    assert "Erik Wesner" in [entity.name for entity in page.entities.model.rows]
    session.documents.remove(["wesner"])
    settle()
    assert "Erik Wesner" not in [entity.name for entity in page.entities.model.rows]
