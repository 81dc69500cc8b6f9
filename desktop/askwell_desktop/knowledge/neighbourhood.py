"""An entity between its neighbours: facts that lead to it on the left, and those that lead from it on the right."""

from collections import Counter
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRect, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from askwell.knowledge import Entity, Fact
from askwell_desktop import theme
from askwell_desktop.widgets.painting import draw_box, draw_text

_CENTRED = Qt.AlignmentFlag.AlignCenter
_MARGIN = 12


@dataclass(frozen=True)
class _Neighbour:
    name: str
    fact: Fact
    is_tail: bool
    box: QRect


class Neighbourhood(QWidget):
    walked = Signal(str)
    """Carries the name of the neighbour that was clicked, or on which Enter was pressed."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Neighbourhood graph", mouseTracking=True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumHeight(120)
        self.entity: Entity | None = None
        self._current = 0

    def show_entity(self, entity: Entity) -> None:
        self.entity, self._current = entity, 0
        self.update()

    def neighbours(self) -> list[_Neighbour]:
        """As many as there is room for, surest first, but each relation's best before any relation's second."""
        if not self.entity:
            return []
        height, width = self.fontMetrics().height() + 10, self.width() * 23 // 100
        room = max((self.height() - 2 * _MARGIN + 6) // (height + 6), 1)
        sides: tuple[dict[str, Fact], dict[str, Fact]] = {}, {}
        seen, ranked = Counter[str](), []
        for fact in self.entity.facts:
            if fact.confidence >= 0.3:
                seen[fact.relation] += 1
                ranked.append((seen[fact.relation] + 2 * (fact.standing == "quoted") + (fact.confidence < 0.5), fact))
        for _, fact in sorted(ranked, key=lambda pair: pair[0]):
            is_tail = fact.ids[0] == self.entity.id
            name = fact.tail if is_tail else fact.head
            if len(sides[is_tail]) < room and not any(name in side for side in sides):
                sides[is_tail][name] = fact
        found = []
        for is_tail, side in zip((False, True), sides, strict=True):
            left = self.width() - _MARGIN - width if is_tail else _MARGIN
            top = (self.height() - len(side) * (height + 6) + 6) // 2
            for place, (name, fact) in enumerate(side.items()):
                found.append(_Neighbour(name, fact, is_tail, QRect(left, top + place * (height + 6), width, height)))
        return found

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, bold = theme.colours(), theme.font("body", QFont.Weight.DemiBold)
        with QPainter(self) as painter:
            draw_box(painter, self.rect(), colours.surface, colours.border, 9)
            if not self.entity:
                return
            width = min(QFontMetrics(bold).horizontalAdvance(self.entity.name) + 26, self.width() * 18 // 100)
            centre = QRect(0, 0, width, self.fontMetrics().height() + 16)
            centre.moveCenter(self.rect().center())
            for place, neighbour in enumerate(self.neighbours()):
                is_current = place == self._current and (self.hasFocus() or self.underMouse())
                self._draw_edge(painter, centre, neighbour, colours.accent if is_current else colours.faint)
                draw_box(
                    painter,
                    neighbour.box,
                    colours.accent_soft if is_current else colours.window,
                    colours.accent if is_current else colours.border,
                )
                draw_text(
                    painter, neighbour.box.adjusted(8, 0, -8, 0), neighbour.name, theme.font(), colours.text, _CENTRED
                )
            draw_box(painter, centre, colours.accent)
            draw_text(painter, centre.adjusted(8, 0, -8, 0), self.entity.name, bold, colours.on_accent, _CENTRED)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        under = (place for place, one in enumerate(self.neighbours()) if one.box.contains(event.position().toPoint()))
        self._current = next(under, -1)
        self.setCursor(Qt.CursorShape.ArrowCursor if self._current < 0 else Qt.CursorShape.PointingHandCursor)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._walk()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        neighbours, key = self.neighbours(), event.key()
        if neighbours and key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._current = (self._current + (1 if key == Qt.Key.Key_Down else -1)) % len(neighbours)
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            side = (place for place, one in enumerate(neighbours) if one.is_tail == (key == Qt.Key.Key_Right))
            self._current = next(side, self._current)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._walk()
        else:
            super().keyPressEvent(event)
        self.update()

    def _walk(self) -> None:
        if 0 <= self._current < len(neighbours := self.neighbours()):
            self.walked.emit(neighbours[self._current].name)

    def _draw_edge(self, painter: QPainter, centre: QRect, neighbour: _Neighbour, colour: str) -> None:
        """It bends near the centre and then runs level, so that its label can be read. An inferred one is dashed."""
        outward, box = 1 if neighbour.is_tail else -1, neighbour.box
        inner = QPointF(centre.right() + 1 if neighbour.is_tail else centre.left(), centre.center().y() + 0.5)
        outer = QPointF(box.left() if neighbour.is_tail else box.right() + 1, box.bottom() - 5.5)
        bend = QPointF(inner.x() + outward * 30, outer.y())
        path = QPainterPath(inner)
        path.cubicTo(inner + QPointF(outward * 20, 0), bend - QPointF(outward * 20, 0), bend)
        path.lineTo(outer)
        is_inferred = neighbour.fact.standing == "inferred"
        painter.strokePath(
            path, QPen(QColor(colour), 1, Qt.PenStyle.DashLine if is_inferred else Qt.PenStyle.SolidLine)
        )
        tip = outer if neighbour.is_tail else bend
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawPolygon([tip, tip + QPointF(-7, -3.5), tip + QPointF(-7, 3.5)])
        left, right = sorted((int(bend.x()), int(outer.x())))
        label = QRect(left + 2, box.top() - 2, right - left - 8, box.height() - 4)
        words = f"{neighbour.fact.relation}{' (inferred)' * is_inferred}"
        draw_text(
            painter,
            label,
            words,
            theme.font("small"),
            theme.colours().muted,
            Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter,
        )
