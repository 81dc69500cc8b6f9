"""The log file: warnings, and the traces of faults, wherever in the process they arise."""

import faulthandler
import logging
import threading

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler

from askwell_desktop import preferences

LOG_BYTES = 1_000_000
QT_LEVELS = {
    QtMsgType.QtWarningMsg: logging.WARNING,
    QtMsgType.QtCriticalMsg: logging.ERROR,
    QtMsgType.QtFatalMsg: logging.CRITICAL,
}


def start() -> None:
    """A long log is set aside now and never later, since a hard crash is written straight to the open file."""
    path = preferences.log_file()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > LOG_BYTES:
            path.replace(path.with_suffix(".old.log"))
        handler = logging.FileHandler(path, encoding="utf-8", errors="backslashreplace")
    except OSError:  # A read-only home is no reason not to start; errors then go to standard error.
        return
    logging.basicConfig(handlers=[handler], level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    logging.captureWarnings(True)
    faulthandler.enable(handler.stream)  # type: ignore[arg-type]
    threading.excepthook = lambda fault: logging.error("A thread failed", exc_info=fault.exc_value)


def include_qt() -> None:
    """Call it once Qt has started. Why it could not, such as a missing library, belongs on the terminal."""

    def note(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
        logging.log(QT_LEVELS.get(kind, logging.DEBUG), "Qt: %s", message)

    qInstallMessageHandler(note)
