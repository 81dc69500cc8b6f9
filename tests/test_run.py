import subprocess
import sys
from pathlib import Path

import pytest

RUN = Path(__file__).parents[1] / "run.py"


@pytest.mark.parametrize("minor", [9, 99])
def test_a_python_without_wheels_is_told_which_to_use(minor):
    code = f"import runpy, sys; sys.version_info = (3, {minor}, 0); runpy.run_path({str(RUN)!r})"
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert ended.returncode == 1
    assert ended.stderr.startswith("Askwell needs Python 3.11 to 3.14") and f"this is 3.{minor}." in ended.stderr
