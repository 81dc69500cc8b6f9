"""Looking after a project: checking, restoring, recovering, erasing, and finding a folder that has moved."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from askwell.wording import counted
from askwell_desktop.session.session import Session
from askwell_desktop.widgets import dialogs
from askwell_desktop.widgets.chooser import Choice, Chooser

if TYPE_CHECKING:
    from askwell.maintenance import Backup, Fault, Remnants

RECOVER = "Recover into a new project…"
RESTORING = "They replace the present labels, verdicts, findings and saved searches. Edit > Undo brings those back."
ERASING = (
    "What you judged or kept still holds words of what was removed. Erasing wipes it from the project, its undo "
    "history and its backups, and cannot be undone."
)
CLEARING = "The questions that you asked, and their answers, are forgotten for good. Labels and verdicts stay."
FIND = "Find it…"


def check(session: Session, window: QWidget) -> None:
    def tell(faults: "list[Fault]") -> None:
        if faults:
            dialogs.tell(window, "The project was mended", "\n".join(fault.what for fault in faults))
            session.documents_changed.emit()
            session.documents.get_ready()
        else:
            dialogs.tell(window, "All is well", "The documents, labels, models and index were checked.")

    session.run(session.project.check, tell, title="Checking the project", key="check", lane="documents")


def choose_backup(session: Session, opener: QWidget) -> None:
    def offer(backups: "list[Backup]") -> None:
        choices = {str(backup.path): _describe(backup) for backup in backups}
        if choices:
            Chooser(opener, "Choose a backup of the labels", list(choices.values()), lambda path: ask(choices[path]))
        else:
            dialogs.tell(opener, "There is no backup yet", "Askwell makes them by itself once there are labels.")

    def ask(choice: Choice) -> None:
        restore = partial(session.project.backups.restore, Path(choice.value))
        restored = partial(session.rewrite, restore, lambda _: f"Restored {choice.detail}")
        dialogs.confirm(opener, f"Restore the labels of {choice.title}?", RESTORING, "Restore", restored)

    session.run(lambda _: session.project.backups.all(), offer, key="backups")


def recover(session: Session, window: QWidget, damaged: Path) -> None:
    """Fill the session's project, which is new, with what can be read of a damaged one."""

    def tell(recovery: object) -> None:
        session.documents_changed.emit()
        session.labels_changed.emit()
        session.documents.get_ready()
        dialogs.tell(window, f"{damaged.name} was left as it is", str(recovery))

    session.run(partial(session.project.recover, damaged), tell, title="Recovering", lane="documents")


def offer_erasure(session: Session, window: QWidget, names: Sequence[str] = ()) -> None:
    """For some documents that were just removed, or else for all that are gone."""

    def offer(remnants: "Remnants") -> None:
        if remnants:
            dialogs.confirm(window, f"Erase {remnants}?", ERASING, "Erase", erase, is_final=True)
        elif not names:
            session.notified.emit("Nothing that you said quotes a removed document")
            erase()  # The index may still have the words of files that were deleted.

    def erase() -> None:
        session.mining.stop()
        session.run(partial(session.project.erase, names), erased, title="Erasing", lane="documents")

    def erased(remnants: "Remnants") -> None:
        if remnants:
            session.notified.emit(f"Erased {remnants}")
        for signal in (session.rewritten, session.labels_changed):
            signal.emit()
        session.mining.follow()

    session.run(lambda _: session.project.remnants(names), offer, lane="documents")


def clear_history(session: Session, window: QWidget) -> None:
    def cleared(count: int) -> None:
        session.notified.emit(f"Cleared {counted(count, 'question')} from the history")
        session.history_cleared.emit()

    clear = partial(session.run, lambda _: session.project.labels.clear_history(), cleared, lane="history")
    dialogs.confirm(window, "Clear the Ask history?", CLEARING, "Clear", clear, is_final=True)


def find_folder(session: Session, window: QWidget, folder: str) -> None:
    if place := dialogs.folder_to_open(window, f"Where is {Path(folder).name} now?"):
        session.documents.relocate(folder, place)


def _describe(backup: "Backup") -> Choice:
    at = backup.at.astimezone()
    return Choice(str(backup.path), f"{at.day} {at:%B %Y, %H:%M}", str(backup))
