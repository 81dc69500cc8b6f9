"""Why something is believed: chains of facts, and sentences that open their documents."""

from collections.abc import Iterable, Sequence
from html import escape

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtWidgets import QDialog, QTextBrowser

from askwell.knowledge import Fact, Quotation
from askwell.spans import Span
from askwell_desktop import theme
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import Button, column, configured
from askwell_desktop.widgets.document.view import DocumentView
from askwell_desktop.widgets.marks import Mark
from askwell_desktop.widgets.quotations import as_markup, pieces


class EvidenceView(QTextBrowser):
    def __init__(self, session: Session) -> None:
        super().__init__()
        configured(self, accessibleName="Evidence", openLinks=False)
        self.session = session
        self._shown: tuple[str, str, Sequence[Iterable[Fact | str]], Sequence[Quotation]] = ("", "", (), ())
        self._key = f"evidence-{id(self)}"
        self.document().setDocumentMargin(12)
        self.anchorClicked.connect(self._open)

    def explain(self, fact: Fact) -> None:
        self.session.run(
            lambda _: self.session.project.knowledge.browse.support(fact),
            lambda support: self.display(str(fact), support.note, support.paths, support.quotations),
            key=self._key,
        )

    def display(
        self,
        title: str = "",
        note: str = "",
        chains: Sequence[Iterable[Fact | str]] = (),
        quotations: Sequence[Quotation] = (),
    ) -> None:
        self.session.jobs.cancel(self._key)
        self._shown, colours = (title, note, chains, quotations), theme.colours()
        parts = [f"<p style='font-weight: 600'>{escape(title)}</p>"] if title else []
        parts += [f"<p style='color: {colours.muted}'>{escape(note)}</p>"] if note else []
        for chain in chains:
            steps = "<br>".join(map(_step, chain))
            parts.append(
                f"<table width=100% cellpadding=7 bgcolor={colours.hover} style='margin-top: 6px'><td>{steps}</table>"
            )
        for place, quotation in enumerate(quotations):
            link = f"<a href='{place}' style='color: {colours.accent}'>{escape(quotation.title)}</a>"
            parts.append(f"<p>{_marked(quotation)}<br><small>{link}</small></p>")
        self.setHtml("".join(parts))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.toPlainText():
            self.display(*self._shown)
        super().changeEvent(event)

    def _open(self, link: QUrl) -> None:
        quotation = self._shown[3][int(link.toString())]
        dialog, view = QDialog(self), DocumentView(self.session)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(quotation.title)
        dialog.setLayout(column(view, margins=10))
        dialog.resize(self.window().size() * 0.75)
        context = Mark(Span(quotation.start, quotation.start + len(quotation.text)), "context")
        view.open(quotation.document, [context, *(Mark(span, "answer") for span in quotation.marks)])
        for button in view.findChildren(Button):
            button.setAutoDefault(False)  # Or Enter in the find box would press one.
        dialog.finished.connect(lambda: view.clear())
        dialog.open()


def _step(step: Fact | str) -> str:
    if isinstance(step, str):
        return escape(step)
    standing = f" <small>({step.standing})</small>" if step.standing != "quoted" else ""
    muted = f"<span style='color: {theme.colours().muted}'>"
    return f"{escape(step.head)} {muted}{escape(step.relation)} →</span> {escape(step.tail)}{muted}{standing}</span>"


def _marked(quotation: Quotation) -> str:
    marks = (span.shifted(-quotation.start) for span in quotation.marks)
    return as_markup(pieces(quotation.text, marks), f"background: {theme.colours().answer_soft}")
