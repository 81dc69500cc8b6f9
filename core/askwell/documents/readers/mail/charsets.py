"""The encodings that mail programs mean by the ones that they name."""

import codecs
from contextlib import suppress

from askwell.documents.decoding import meant_by

# Each program writes its system's code page under the name of the standard that it grew from.
_SUPERSETS = {
    "ascii": "", "iso8859-1": "cp1252", "iso8859-9": "cp1254", "gb2312": "gb18030", "gbk": "gb18030",
    "euc_kr": "cp949", "shift_jis": "cp932", "big5": "cp950", "tis-620": "cp874", "iso2022_jp": "iso2022_jp_ext",
}  # fmt: skip
_UNKNOWN_TO_PYTHON = {"windows-874": "cp874", "windows-31j": "cp932", "x-sjis": "cp932", "iso-8859-8-i": "iso-8859-8"}


def codec_for(label: str) -> str:
    """Empty for none, for ASCII, and for one that Python does not know."""
    charset = _UNKNOWN_TO_PYTHON.get(label.lower(), meant_by(label).removeprefix("x-"))
    with suppress(LookupError, ValueError):
        b" ".decode(charset, "replace")
        return _SUPERSETS.get(codecs.lookup(charset).name, charset)
    return ""


def codec_of(data: bytes, label: str) -> str:
    """Text in another encoding is next to never valid UTF-8, so that overrules the label."""
    with suppress(UnicodeDecodeError):
        if not data.isascii() and data.decode():
            return "utf-8"
    return codec_for(label)
