"""The rest of the analysis: focus, sense, relation, other likely types, and what decided."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from askwell.language import describe_sense
from askwell.questions import Analysis, Relation
from askwell_desktop.ask.asker import Asker
from askwell_desktop.widgets.bars import Bar, weights_grid
from askwell_desktop.widgets.basics import STRETCH, Button, ElidedLabel, Part, Text, clear, column, configured, row
from askwell_desktop.widgets.chooser import Choice, Chooser
from askwell_desktop.widgets.painting import percent
from askwell_desktop.widgets.type_picker import TypePicker

TYPES_SHOWN, CLUES_SHOWN = 4, 6


class Details(QWidget):
    def __init__(self, asker: Asker, types: TypePicker) -> None:
        super().__init__()
        self.asker, self._types = asker, types
        self.sense: Button | None = None
        self._content = column(margins=16, spacing=10)
        self.setLayout(self._content)

    def show_analysis(self, analysis: Analysis) -> None:
        self.asker.session.run(lambda _: _senses(analysis), partial(self._fill, analysis), key="senses")

    def _fill(self, analysis: Analysis, senses: list[Choice]) -> None:
        question = analysis.question
        facts = configured(QGridLayout(), horizontalSpacing=18, verticalSpacing=7)
        facts.setColumnStretch(1, 1)
        parts: dict[str, str | QLayout | None] = {
            "Informer span": f"{analysis.informer.of(question)} ({percent(analysis.informer_probability)})",
            "Focus": analysis.focus.of(question) if analysis.focus else None,
            "Lexical type": analysis.lexical_type,
            "Relation": _describe(analysis.relation, question) if analysis.relation else None,
            "WordNet sense": self._sense(analysis, senses),
        }
        for line, (name, part) in enumerate(parts.items()):
            facts.addWidget(Text(name, "muted"), line, 0)
            facts.addLayout(part if isinstance(part, QLayout) else row(Text(part or "none", wrap=True)), line, 1)
        clues = [
            (clue.feature, ", ".join(span.of(question) for span in clue.spans), clue.weight)
            for clue in analysis.clues[:CLUES_SHOWN]
        ]
        clear(self._content)
        sections: list[Part] = [facts, Text("Likely types", "heading"), self._likely_types(analysis)]
        deciding: list[Part] = [Text("What decided the type", "heading"), weights_grid(clues)] if clues else []
        self._content.addLayout(column(*sections, *deciding, STRETCH, spacing=10))

    def _sense(self, analysis: Analysis, senses: list[Choice]) -> QLayout | None:
        chosen = next((sense for sense in senses if sense.value == analysis.sense), None)
        if not senses:
            self.sense = None
            return None
        self.sense = button = Button(f"{analysis.sense or 'choose'}  ▾", role="chip", tip="Change the sense")
        button.clicked.connect(
            lambda: Chooser(button, "Find a sense", senses, lambda sense: self.asker.correct(sense=sense))
        )
        gloss = ElidedLabel(chosen.detail if chosen else "", "muted")
        return row(button, gloss, grow=gloss)

    def _likely_types(self, analysis: Analysis) -> QGridLayout:
        grid = configured(QGridLayout(), horizontalSpacing=12, verticalSpacing=0)
        grid.setColumnStretch(3, 1)
        for line, (code, probability) in enumerate(analysis.type_probabilities[:TYPES_SHOWN]):
            name = f"{self._types.name_of(code)} · {code}"
            grid.addWidget(Button(name, partial(self._types.choose, code), "link", tip="Use this type"), line, 0)
            grid.addWidget(Bar(probability), line, 1)
            grid.addWidget(Text(percent(probability), "small"), line, 2)
        return grid


def _senses(analysis: Analysis) -> list[Choice]:
    senses = dict.fromkeys(filter(None, [*analysis.senses, analysis.sense]))
    return [
        Choice(sense, described[0], described[1], sense) for sense in senses if (described := describe_sense(sense))
    ]


def _describe(relation: Relation, question: str) -> str:
    roles = (f"{role.name}: {'?' if role.asked else role.span.of(question)}" for role in relation.roles)
    return f"{relation.name} ({', '.join(roles)})"
