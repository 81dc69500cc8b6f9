"""The Models page's tabs that look inside the question models."""

from PySide6.QtWidgets import QWidget

from askwell_desktop.models.inspection.accuracy import AccuracyTab
from askwell_desktop.models.inspection.tree import TreeTab
from askwell_desktop.models.inspection.weights import WeightsTab
from askwell_desktop.session.session import Session


def tabs(session: Session) -> list[tuple[str, QWidget]]:
    accuracy, weights = AccuracyTab(session), WeightsTab(session)
    accuracy.question_opened.connect(weights.open)
    return [("Confusions", accuracy), ("Weights", weights), ("Ground constants", TreeTab(session))]
