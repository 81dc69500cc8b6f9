# PyInstaller's recipe for the self-contained app. `python run.py app` builds it into dist/.

import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

import askwell_desktop
from askwell_desktop.shell import launcher
from askwell_desktop.icons import save_application_icon

VERSION = version("askwell")
# Pages, commands and file readers are imported by name; spaCy's parts import each other from C and by entry point.
WHOLE = ["askwell", "askwell_desktop", "blis", "cymem", "murmurhash", "preshed", "spacy_legacy", "srsly", "thinc"]
LEFT_OUT = [
    *("hypothesis", "mypy", "pytest", "reportlab", "spacy.tests", "thinc.tests"),
    *("hf_xet", "huggingface_hub", "tkinter", "torch"),  # Libraries import these only for features not used here.
    "readline",  # It is under the GPL.
]
# These would import their whole library before the window, and again in every worker.
SLOW_HOOKS = ("pyi_rth_nltk", "pyi_rth_setuptools")


def windows_version():
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")[:3]), 0)
    texts = {"ProductName": "Askwell", "FileDescription": "Askwell", "ProductVersion": VERSION, "FileVersion": VERSION}
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in texts.items()])
    language = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    return info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([table]), language])


def program(name, console):
    extras = {"icon": icon, "version": windows_version()} if sys.platform == "win32" else {}
    scripts = [script for script in found.scripts if script[0] not in SLOW_HOOKS]
    return EXE(archive, scripts, exclude_binaries=True, name=name, console=console, upx=False, **extras)


found = Analysis(
    [str(Path(askwell_desktop.__file__).with_name("__main__.py"))],
    hiddenimports=[name for package in WHOLE for name in collect_submodules(package, lambda name: ".tests" not in name)],
    datas=[
        *collect_data_files("askwell", includes=["**/*.pyi"]),  # Each package reads its public names from one.
        *collect_data_files("askwell_resources"),
        *collect_data_files("docx", includes=["templates/default.docx"]),  # A report of findings starts from it.
        *copy_metadata("askwell", recursive=True),  # The version, spaCy's entry points, and most of the licences.
        *collect_data_files("onnxruntime", includes=["LICENSE", "ThirdPartyNotices.txt"]),
        ("licences", "licences"),
    ],
    excludes=LEFT_OUT,
)
archive = PYZ(found.pure)
icon = str(save_application_icon(Path(workpath) / ("askwell.icns" if sys.platform == "darwin" else "askwell.ico")))

programs = [program("Askwell", console=False)]
if sys.platform == "win32":  # There a program has either a console or none.
    programs.append(program("askwell-cli", console=True))
folder = COLLECT(*programs, found.binaries, found.datas, name="Askwell", upx=False)
if sys.platform == "darwin":
    BUNDLE(folder, name="Askwell.app", icon=icon, version=VERSION, info_plist=launcher.bundle_details())
