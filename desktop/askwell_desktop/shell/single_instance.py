"""One window for each project, across processes: opening it a second time brings the first to the front."""

import hashlib
import os
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from askwell_desktop import preferences

PATIENCE_MS = 1000


class SingleInstance(QLocalServer):
    """Says that this process shows a project. It is a socket file or a named pipe, and nothing is read from it."""

    summoned = Signal()

    def __init__(self, project: Path, parent: QObject) -> None:
        super().__init__(parent)
        self.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self.removeServer(_name(project))  # What a killed process left behind.
        self.listen(_name(project))
        self.newConnection.connect(self._answer)

    def _answer(self) -> None:
        while caller := self.nextPendingConnection():
            caller.deleteLater()
        self.summoned.emit()


def summon(project: Path) -> bool:
    """Ask the process that shows a project to come to the front, and say whether there is one."""
    socket = QLocalSocket()
    socket.connectToServer(_name(project))
    return socket.waitForConnected(PATIENCE_MS)


def _name(project: Path) -> str:
    """The data folder keeps two people on one computer apart. Qt puts a bare name in the temporary folder."""
    identity = os.fsencode(f"{preferences.data_folder()}\n{os.path.normcase(project.resolve())}")
    return str(Path(os.environ.get("XDG_RUNTIME_DIR", ""), f"askwell-{hashlib.sha256(identity).hexdigest()[:20]}"))
