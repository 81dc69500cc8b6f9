"""Colours and text sizes, light or dark as the system is."""

import sys
from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from askwell_desktop import preferences
from askwell_resources import FOLDER

APPEARANCES = ("system", "light", "dark")
MIN_ZOOM, MAX_ZOOM = 0.8, 2.0
MIN_POINTS = 10.0
TEXT_SIZES = {"tiny": 0.78, "small": 0.88, "body": 1.0, "reading": 1.08, "large": 1.25, "title": 1.6, "display": 2.3}


@dataclass(frozen=True)
class Colours:
    """Each is a `#rrggbb` string. A `_soft` colour is a background for text in `text` or in its strong twin."""

    window: str
    sidebar: str
    surface: str
    hover: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str
    accent_soft: str
    on_accent: str
    informer: str
    informer_soft: str
    constant: str
    constant_soft: str
    answer_soft: str
    context_soft: str
    good: str
    bad: str
    bad_soft: str
    warning: str
    warning_soft: str


LIGHT = Colours(
    window="#f8f8fa", sidebar="#efeff4", surface="#ffffff", hover="#ececf2", border="#dddde5",
    text="#1c1d24", muted="#616473", faint="#a3a6b4",
    accent="#4655d4", accent_soft="#e8ebfd", on_accent="#ffffff",
    informer="#6d35c9", informer_soft="#eee5fd", constant="#08756c", constant_soft="#d9f3ef",
    answer_soft="#ffe28a", context_soft="#fdf7e2",
    good="#187540", bad="#bd2c35", bad_soft="#fde8e9", warning="#8f5a00", warning_soft="#fdf0d5",
)  # fmt: skip
DARK = Colours(
    window="#191a20", sidebar="#131419", surface="#21232b", hover="#2b2d38", border="#343743",
    text="#e8e9ef", muted="#a0a3b3", faint="#666a7b",
    accent="#96a2ff", accent_soft="#2b3056", on_accent="#12142b",
    informer="#cdb0ff", informer_soft="#3b2d5c", constant="#5fd6c7", constant_soft="#173b3a",
    answer_soft="#6e5610", context_soft="#2e2d28",
    good="#6cd494", bad="#ff9198", bad_soft="#45232a", warning="#f0bd62", warning_soft="#3d3219",
)  # fmt: skip


def colours() -> Colours:
    """The colours in use. Ask at each paint: they change with the system, and a PaletteChange event follows."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT


def font(size: str = "body", weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    """The application's font at one of `TEXT_SIZES`, for widgets that paint themselves."""
    sized = QApplication.font()
    sized.setPointSizeF(sized.pointSizeF() * TEXT_SIZES[size])
    sized.setWeight(weight)
    return sized


def appearance() -> str:
    """One of `APPEARANCES`."""
    return preferences.text("appearance", "system")


def set_appearance(name: str) -> None:
    preferences.save("appearance", name)
    apply()


def zoom() -> float:
    return float(preferences.text("zoom", "1"))


def set_zoom(factor: float) -> None:
    preferences.save("zoom", round(min(max(factor, MIN_ZOOM), MAX_ZOOM), 2))
    apply()


def apply() -> None:
    """Style the whole application."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = {"light": LIGHT, "dark": DARK}.get(appearance(), DARK if system_is_dark else LIGHT)
    base = QFont(_base_font())
    base.setPointSizeF(base.pointSizeF() * zoom())
    sizes = {name: f"{base.pointSizeF() * scale:.1f}pt" for name, scale in TEXT_SIZES.items()}
    sheet = Template((FOLDER / "window.qss").read_text(encoding="utf-8"))
    application.setFont(base)
    application.setPalette(_palette(chosen))
    application.setStyleSheet(sheet.substitute(asdict(chosen) | sizes, icons=(FOLDER / "icons").as_posix()))


@cache
def _base_font() -> QFont:
    base = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    if sys.platform == "linux" and QFontDatabase.hasFamily("Inter"):
        base.setFamily("Inter")
    base.setPointSizeF(max(base.pointSizeF(), MIN_POINTS))
    return base


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.surface), QColor(chosen.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for roles, colour in [
        (texts, chosen.text),
        ((role.Base, role.ToolTipBase), chosen.surface),
        ((role.AlternateBase,), chosen.window),
        ((role.Highlight,), chosen.accent_soft),
        ((role.Accent, role.Link), chosen.accent),
        ((role.PlaceholderText,), chosen.muted),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.faint))
    return palette
