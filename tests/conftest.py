import json
import shutil
from pathlib import Path

import pytest

from askwell import Project
from askwell.cli.main import main
from askwell.language.models import downloads


@pytest.fixture(scope="session")
def move_folders():
    """Call it with a monkeypatch and a folder, to have the user's data there on any system, in child processes too."""

    def move(patch, home):
        # platformdirs reads the XDG names on Linux and macOS. On Windows it ignores LOCALAPPDATA, and has its own.
        for name in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA", "WIN_PD_OVERRIDE_APPDATA"):
            patch.setenv(name, str(home / "data"))
        for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME"):
            patch.setenv(name, str(home / name))

    return move


@pytest.fixture(autouse=True, scope="session")
def own_folders(tmp_path_factory, move_folders):
    """Tests share the user's downloaded models, and nothing else of theirs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASKWELL_MODELS", str(downloads.models_folder()))
        move_folders(patch, tmp_path_factory.mktemp("home"))
        yield


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "test.askwell") as opened:
        yield opened


@pytest.fixture
def write_jsonl(tmp_path):
    def write(name, records):
        path = tmp_path / name
        path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        return path

    return write


@pytest.fixture
def askwell(tmp_path, capsys):
    """Run a command on the `project` fixture's file; gives (exit status, standard output, standard error)."""

    def run(*arguments):
        status = main(["-p", str(tmp_path / "test.askwell"), *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def askwell_json(askwell):
    """Run a command that must succeed, with --json; gives its objects."""

    def run(*arguments):
        status, out, err = askwell(*arguments, "--json")
        assert status == 0, err
        return [json.loads(line) for line in out.splitlines()]

    return run


@pytest.fixture(scope="session")
def mined_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mined")
    with Project(folder / "test.askwell") as project:
        project.add(Path(__file__).parent / "core" / "knowledge" / "documents.jsonl")
        project.knowledge.mine()
    return folder


@pytest.fixture
def mined(mined_once, tmp_path):
    """The `project` fixture's file, holding a few short documents that are annotated and mined."""
    shutil.copytree(mined_once, tmp_path, dirs_exist_ok=True)
    with Project(tmp_path / "test.askwell") as opened:
        yield opened
