"""Starting other programs from the self-contained app."""

import os
import sys


def outside_environment() -> dict[str, str]:
    """The environment without the paths to the app's own libraries, which would break another program's."""
    environment = dict(os.environ)
    if getattr(sys, "frozen", False):
        for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
            environment.pop(name, None)
            if original := environment.pop(f"{name}_ORIG", None):
                environment[name] = original
    return environment
