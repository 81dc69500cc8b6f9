"""The Models page: learning curves and versions, the test set, and a look inside the models."""

from askwell_desktop.models import inspection
from askwell_desktop.models.comparison import ComparisonTab
from askwell_desktop.models.learning import LearningTab
from askwell_desktop.models.type_match import TypeMatchTab
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.forms import TabbedPage


class ModelsPage(TabbedPage):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.learning, self.comparison = LearningTab(session), ComparisonTab(session)
        inside = [*inspection.tabs(session), ("Type match", TypeMatchTab(session))]
        self.lay_out({"Learning": self.learning, "Evaluation": self.comparison, **dict(inside)})
