"""The `askwell` command: the window when it is given at most a project, otherwise the command line."""

import multiprocessing
import sys
from pathlib import Path


def main() -> int:
    multiprocessing.freeze_support()  # First of all, or each worker of a frozen app would start the app again.
    match sys.argv[1:]:
        case []:
            return _open_window(None)
        case ["-p" | "--project", project]:
            return _open_window(Path(project))
        case [project] if project.lower().endswith(".askwell") and not project.startswith("-"):
            return _open_window(Path(project))
        case arguments:
            from askwell.cli.main import main as command_line
            from askwell_desktop import launcher

            return command_line(arguments, launcher.register)


def _open_window(project: Path | None) -> int:
    from askwell_desktop.application import run

    return run(project)
