import pytest
from PySide6.QtCore import QPoint, Qt

from askwell.spans import Span
from askwell_desktop.widgets.document.text.flow import MARGIN
from askwell_desktop.widgets.document.view import DocumentView


@pytest.fixture
def project(project):
    project.init(annotate=False)
    return project


@pytest.fixture
def view(session, qtbot):
    view = DocumentView(session)
    qtbot.addWidget(view)
    view.resize(600, 400)
    view.show()
    view.activateWindow()
    qtbot.waitUntil(view.isActiveWindow)
    return view


@pytest.fixture
def show(view, settle):
    """Call it with a document, or the name of one, and its marks."""

    def show(document, *marks):
        (view.open if isinstance(document, str) else view.show_document)(document, marks)
        settle()

    return show


@pytest.fixture
def span_of():
    return lambda words, text: Span(text.rindex(words), text.rindex(words) + len(words))


@pytest.fixture
def point_of(view):
    """Where the text view has the place before a character, or None if that is out of sight."""

    def point_of(position):
        caret = view.text.flow.caret(position)
        return caret and QPoint(round(caret.left()) + MARGIN, round(caret.center().y()))

    return point_of


@pytest.fixture
def drag(qtbot):
    def drag(widget, start, end):
        qtbot.mousePress(widget, Qt.MouseButton.LeftButton, pos=start)
        qtbot.mouseMove(widget, end)
        qtbot.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=end)

    return drag
