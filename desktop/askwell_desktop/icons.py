"""Line icons, drawn in whatever colour and size is asked for."""

from functools import cache
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from askwell_resources import FOLDER

APPLICATION_ICON = str(FOLDER / "icons" / "askwell.svg")
PIXEL_SIZES = (16, 32, 48, 96)
_RING = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0"
_SHEET = "M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zM14 3v5h5"
STROKES = {
    "add": "M12 5v14M5 12h14",
    "arcs": "M3 18v-3a9 9 0 0 1 18 0v3M8 18v-2a4 4 0 0 1 8 0v2",
    "ask": "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zM8 9h8M8 12.5h5",
    "check": "M5 12.5l4.5 4.5L19 7",
    "close": "M6 6l12 12M18 6L6 18",
    "copy": "M11 9h8a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2h-8a2 2 0 0 1-2-2v-8a2 2 0 0 1 2-2zM5 15a2 2 0 0 1-2-2V5"
    "a2 2 0 0 1 2-2h8a2 2 0 0 1 2 2",
    "documents": _SHEET + "M9 13h6M9 17h4",
    "down": "M6 9l6 6 6-6",
    "export": "M12 15V4M8 8l4-4 4 4M5 14v4a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2v-4",
    "folder": "M3 7a2 2 0 0 1 2-2h4l2 3h8a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
    "history": _RING + "M12 7v5l3.5 2",
    "import": "M12 4v11M8 11l4 4 4-4M5 14v4a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2v-4",
    "info": _RING + "M12 11v5.5M12 7.6v.2",
    "keep": "M7 4h10a1 1 0 0 1 1 1v15l-6-4-6 4V5a1 1 0 0 1 1-1z",
    "knowledge": "M3 17a3 3 0 1 0 6 0a3 3 0 1 0-6 0M9 6a3 3 0 1 0 6 0a3 3 0 1 0-6 0M15 17a3 3 0 1 0 6 0a3 3 0 1 0-6 0"
    "M7.5 14.3l3-5.6M13.5 8.7l3 5.6M9 17h6",
    "label": "M3 4v7.5l9.5 9.5 8.5-8.5L11.5 3H4zM8 8v.2",
    "left": "M15 6l-6 6 6 6",
    "minus": "M5 12h14",
    "models": "M4 4v16h16M8 15l3.5-5 3.5 2.5L20 6",
    "open": "M14 4h6v6M20 4l-9 9M18 14v4a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2h4",
    "options": "M4 7h9M17 7h3M4 17h3M11 17h9M15 4.5v5M9 14.5v5",
    "remove": "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
    "right": "M9 6l6 6-6 6",
    "search": "M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L21 21",
    "table": "M5 4h14a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM3 10h18M10 4v16",
    "undo": "M8 5L4 9l4 4M4 9h10a5.5 5.5 0 0 1 0 11h-3",
    "up": "M6 15l6-6 6 6",
    "warning": "M12 4L2.5 20h19zM12 10v4.5M12 17.2v.2",
}


def application_icon() -> QIcon:
    return QIcon(APPLICATION_ICON)


def save_application_icon(path: Path) -> Path:
    """As .ico, .icns or .png, by the path's ending."""
    size = 256 if path.suffix == ".ico" else 512  # The largest that an .ico holds.
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(APPLICATION_ICON).render(painter)
    if not image.save(str(path)):
        raise OSError(f"Cannot write {path}")
    return path


@cache
def icon(name: str, colour: str) -> QIcon:
    drawing = QSvgRenderer(
        f'<svg viewBox="0 0 24 24"><path d="{STROKES[name]}" fill="none" stroke="{colour}" stroke-width="1.9" '
        'stroke-linecap="round" stroke-linejoin="round"/></svg>'.encode()
    )
    drawn = QIcon()
    for size in PIXEL_SIZES:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            drawing.render(painter)
        drawn.addPixmap(pixmap)
    return drawn
