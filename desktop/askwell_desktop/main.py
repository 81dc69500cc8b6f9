"""The `askwell` command: the window when it is given at most a project, otherwise the command line."""

import os
import signal
import sys

from askwell.cli import COMPLETION_VARIABLE


def main() -> int:
    # While libraries load there is nothing to put away, and a KeyboardInterrupt inside one would be a traceback.
    # The window and the command line each take Ctrl+C over once they are ready.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    import multiprocessing

    multiprocessing.freeze_support()  # Before the rest, or each worker of a frozen app would start the app again.
    match sys.argv[1:]:
        case [] if not os.environ.get(COMPLETION_VARIABLE):  # A shell asks for completions with no arguments.
            return _open_window(None)
        case ["-p" | "--project", project]:
            return _open_window(project)
        case [project] if project.lower().endswith(".askwell") and not project.startswith("-"):
            return _open_window(project)
        case arguments:
            from askwell.cli.main import main as command_line
            from askwell_desktop.shell import launcher

            return command_line(arguments, launcher.commands)


def _open_window(project: str | None) -> int:
    from pathlib import Path

    from askwell_desktop.shell.application import run

    return run(None if project is None else Path(project))
