"""The binary formats of Office before 2007, which LibreOffice converts to today's."""

import tempfile
from dataclasses import replace
from pathlib import Path

from askwell.documents.decoding import Unreadable, suffix_of
from askwell.documents.readers import BY_SUFFIX
from askwell.documents.readers.external_converters import find_program, run_program
from askwell.documents.readers.office.packages import unlocked
from askwell.documents.readers.source import ReaderOutput, Source

_NO_FETCHING = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
</item></oor:items>"""


def read(source: Source) -> ReaderOutput:
    old = suffix_of(source.path)
    new = old + "x"
    if source.data.startswith(b"{\\rtf"):  # Many programs save RTF as .doc.
        return BY_SUFFIX[".rtf"].read(source)
    if not find_program("soffice"):
        raise Unreadable(f"install LibreOffice to have {old} files read, or save it as {new}")
    with tempfile.TemporaryDirectory(prefix="askwell-") as scratch:
        original = Path(scratch, f"file{old}")
        original.write_bytes(unlocked(source).data)
        # A profile of its own, or else a LibreOffice that is already open would be handed the job.
        settings = Path(scratch, "profile", "user", "registrymodifications.xcu")
        settings.parent.mkdir(parents=True)
        settings.write_text(_NO_FETCHING, encoding="utf-8")
        profile = f"-env:UserInstallation={settings.parents[1].as_uri()}"
        arguments = [profile, "--headless", "--convert-to", new[1:], "--outdir", scratch, str(original)]
        run_program("soffice", arguments, source)
        converted = original.with_suffix(new)
        if not converted.exists():
            raise Unreadable("LibreOffice could not open it; it may be locked or damaged")
        source.still_working()
        return BY_SUFFIX[new].read(replace(source, data=converted.read_bytes()))
