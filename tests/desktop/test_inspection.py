from PySide6.QtCore import Qt

from askwell_desktop.models.inspection.accuracy import NOT_SHIPPED, AccuracyTab
from askwell_desktop.models.inspection.tree import TreeTab
from askwell_desktop.models.inspection.weights import WeightsTab


def open_tab(window, settle, kind):
    page = window.show_page("Models")
    page.show_tab(tab := page.findChild(kind))
    settle()
    return tab


def test_a_confusion_opens_its_questions_and_their_weights(window, settle, qtbot, write_jsonl):
    tab = open_tab(window, settle, AccuracyTab)
    assert "HUM:ind" in tab.types.values
    assert tab.hint.text() == NOT_SHIPPED

    question = "Which <b>city</b> is the Louvre in?"
    labels = [{"question": text, "answer_type": "HUM:ind"} for text in (question, "Who wrote Faust?")]
    tab.measure(write_jsonl("labels.jsonl", labels))
    settle()
    assert tab.summary.text().startswith("1 of 2 types right")
    assert tab.questions.topLevelItem(0).text(0) == question

    tab.questions.select(0)
    qtbot.keyClick(tab.questions, Qt.Key.Key_Return)
    settle()
    weights = window.findChild(WeightsTab)
    assert weights.isVisible()
    assert (weights.question.text(), weights.against.currentData()) == (question, "HUM:ind")
    assert sum(clue.weight for clue in weights.clues.values) > 0


def test_the_tree_is_drawn_without_overlaps(window, settle):
    drawing = open_tab(window, settle, TreeTab).drawing
    boxes = [drawing.box(node) for node in drawing.nodes]
    assert len(boxes) > 10
    assert all(drawing.rect().contains(box) for box in boxes)
    assert not any(box.intersects(other) for place, box in enumerate(boxes) for other in boxes[:place])
