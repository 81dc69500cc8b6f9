"""The decision tree behind ground constants, drawn from left to right."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from askwell.questions import DecisionTree
from askwell_desktop import theme
from askwell_desktop.session.session import Session
from askwell_desktop.widgets.basics import Text, column, scrolling
from askwell_desktop.widgets.forms import Tab
from askwell_desktop.widgets.painting import draw_box, draw_text

ABOUT = (
    "How often a question's word stood within 20 words of its answer in training. Thicker branches carry more words. "
    "The leaf that a word reaches is one feature of the model that picks ground constants."
)
GAP, PADDING = 14, 6


@dataclass(frozen=True)
class Node:
    condition: str
    share: float
    words: int
    depth: int
    row: float
    children: tuple["Node", ...]

    @property
    def count(self) -> str:
        return f"{self.share:.0%} of {self.words:,}"

    def walk(self) -> list["Node"]:
        return [self, *(node for child in self.children for node in child.walk())]


def lay_out(
    tree: DecisionTree, node: int = 0, condition: str = "all content words", depth: int = 0, row: float = 0
) -> Node:
    """Each leaf has a row of its own, from `row` down, and a parent stands midway between its children."""
    children: list[Node] = []
    for text, child in tree.branches(node):
        children.append(lay_out(tree, child, text, depth + 1, row))
        row = max(one.row for one in children[-1].walk()) + 1
    middle = (children[0].row + children[-1].row) / 2 if children else row
    return Node(condition, float(tree.share[node]), int(tree.words[node]), depth, middle, tuple(children))


class TreeDrawing(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="The ground constant tree")
        self.nodes: list[Node] = []
        self._widths: list[int] = []
        self._rows = 1

    def show_tree(self, tree: DecisionTree) -> None:
        self.nodes = lay_out(tree).walk()
        self._rows = 1 + int(max(node.row for node in self.nodes))
        self._widths = [0] * (1 + max(node.depth for node in self.nodes))
        metrics = QFontMetrics(theme.font("small", QFont.Weight.DemiBold))
        for node in self.nodes:
            text = max(map(metrics.horizontalAdvance, (node.condition, node.count)))
            self._widths[node.depth] = max(self._widths[node.depth], text + 2 * PADDING + 2)
        self.setAccessibleDescription("; ".join(f"{node.condition}: {node.share:.0%}" for node in self.nodes))
        self.updateGeometry()
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(sum(self._widths) + GAP * (len(self._widths) - 1), self._rows * (self._box_height + 3))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for node in self.nodes:
                for child in node.children:
                    pen = QPen(QColor(colours.faint), 1 + 7 * child.words / self.nodes[0].words)
                    painter.strokePath(_branch(self.box(node), self.box(child)), pen)
            for node in self.nodes:
                self._draw(painter, node)

    def _draw(self, painter: QPainter, node: Node) -> None:
        colours, box, likely = theme.colours(), self.box(node), node.share >= 0.5
        fill = colours.surface if node.children else colours.constant_soft if likely else colours.bad_soft
        draw_box(painter, box, fill, colours.border)
        text = box.adjusted(PADDING, 2, -PADDING, -2)
        draw_text(
            painter,
            text,
            node.condition,
            theme.font("small", QFont.Weight.DemiBold),
            colours.text,
            Qt.AlignmentFlag.AlignTop,
        )
        ink = colours.muted if node.children else colours.constant if likely else colours.bad
        draw_text(painter, text, node.count, theme.font("small"), ink, Qt.AlignmentFlag.AlignBottom)

    @property
    def _box_height(self) -> int:
        return 2 * QFontMetrics(theme.font("small")).height() + 4

    def box(self, node: Node) -> QRect:
        """Each column is as wide as its longest text, and the gaps take what is left."""
        gap = (self.width() - sum(self._widths)) // max(len(self._widths) - 1, 1)
        top = round((node.row + 0.5) * self.height() / self._rows - self._box_height / 2)
        return QRect(
            sum(self._widths[: node.depth]) + gap * node.depth, top, self._widths[node.depth], self._box_height
        )


def _branch(parent: QRect, child: QRect) -> QPainterPath:
    start, end = QPointF(parent.right(), parent.center().y()), QPointF(child.left() + 1, child.center().y())
    path, middle = QPainterPath(start), (start.x() + end.x()) / 2
    path.cubicTo(QPointF(middle, start.y()), QPointF(middle, end.y()), end)
    return path


class TreeTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.drawing = TreeDrawing()
        area = scrolling(self.drawing)
        area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(column(Text(ABOUT, "muted", wrap=True), area, spacing=10, margins=(0, 12, 0, 0), grow=area))
        self.setFocusProxy(area)

    def refresh(self) -> None:
        self.session.run(lambda _: self.project.models.analyzer().weights.tree, self.drawing.show_tree)
