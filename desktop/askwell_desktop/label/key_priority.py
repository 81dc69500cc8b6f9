"""Letting a key press overtake the training and reading that go on in other threads."""

import sys

from PySide6.QtCore import QCoreApplication, QTimer

HURRIED_SECONDS = 0.00002
LASTS_MS = 150


class KeyPriority:
    """Saving and painting ask for the interpreter lock about a hundred times, and wait a switch interval each time."""

    def __init__(self) -> None:
        self._usual = sys.getswitchinterval()
        self._end = QTimer(QCoreApplication.instance(), singleShot=True, interval=LASTS_MS)
        self._end.timeout.connect(lambda: sys.setswitchinterval(self._usual))

    def begin(self) -> None:
        if not self._end.isActive():
            self._usual = sys.getswitchinterval()
        sys.setswitchinterval(HURRIED_SECONDS)
        self._end.start()
