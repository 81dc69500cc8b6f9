"""Looking after a project: checking it, restoring its labels from a backup, and recovering a damaged one."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from askwell.wording import counted
from askwell_desktop import dialogs
from askwell_desktop.session import Session
from askwell_desktop.widgets.chooser import Choice, Chooser

if TYPE_CHECKING:
    from askwell.upkeep.backups import Backup
    from askwell.upkeep.checking import Fault

RECOVER = "Recover into a new project…"
RESTORING = "They replace the present labels and judged answers. Edit > Undo brings those back."


def check(session: Session, window: QWidget) -> None:
    def tell(faults: "list[Fault]") -> None:
        if faults:
            dialogs.tell(window, "The project was mended", "\n".join(fault.what for fault in faults))
            session.documents_changed.emit()
            session.upkeep.get_ready()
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
        restored = partial(session.edit, restore, lambda _: session.notified.emit(f"Restored {choice.detail}"))
        dialogs.confirm(opener, f"Restore the labels of {choice.title}?", RESTORING, "Restore", restored)

    session.run(lambda _: session.project.backups.all(), offer, key="backups")


def recover(session: Session, window: QWidget, damaged: Path) -> None:
    """Fill the session's project, which is new, with what can be read of a damaged one."""

    def tell(recovery: object) -> None:
        session.documents_changed.emit()
        session.labels_changed.emit()
        session.upkeep.get_ready()
        dialogs.tell(window, f"{damaged.name} was left as it is", str(recovery))

    session.run(partial(session.project.recover, damaged), tell, title="Recovering", lane="documents")


def _describe(backup: "Backup") -> Choice:
    at = backup.at.astimezone()
    held = f"{counted(backup.labels, 'label')} and {counted(backup.verdicts, 'judged answer')}"
    return Choice(str(backup.path), f"{at.day} {at:%B %Y, %H:%M}", held)
