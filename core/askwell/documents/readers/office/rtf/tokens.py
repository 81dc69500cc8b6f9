"""RTF as text between the control words that matter here. striprtf decodes it, and marks carry those through."""

import re
from collections.abc import Iterator

from striprtf.striprtf import remove_pict_groups, rtf_to_text

from askwell.documents.readers.formatting import box

OPEN, CLOSE, WORD, WORD_END = "\ufdd4", "\ufdd5", "\ufdd6", "\ufdd7"
_KEPT = """b strike striked super nosupersub v deleted plain par sect page pard s outlinelevel ls ilvl intbl listtext
    pntext trowd trhdr cellx clmgf clmrg clvmgf clvmrg clcbpat cell row nestcell nestrow itap nesttableprops
    furniture""".split()  # noqa: SIM905
_BOX = re.compile(r"\{\\field(?:(?!\\field).){0,400}?FORMCHECKBOX(?:(?!\\field|\\fldrslt).){0,2000}", re.DOTALL)
_TOKEN = re.compile(r"\\(?:[^a-z]|([a-z]+)(-?\d+)? ?)|[{}]", re.DOTALL)
_MARK = re.compile(f"([{OPEN}{CLOSE}])|{WORD}([a-z]+)(-?\\d*){WORD_END}|([^{OPEN}{CLOSE}{WORD}]+)")
_BRACE = re.compile(
    r"\\(?:[^a-z*]|\*)|\{(?:\\\*\s*)?\\(?:footnote|shptxt|annotation|(?P<margin>(?:header|footer)[lrf]?))\b|[{}]",
    re.DOTALL,
)
_HTML_TOKEN = re.compile(
    r"\\\*\\htmltag\d* ?|\\htmlrtf(?P<switch>\d?) ?|\\(?:[a-z]+-?\d* ?|.)|[{}]|[^\\{}]+", re.DOTALL
)


def tokens(rtf: str) -> Iterator[tuple[str, str]]:
    """Each is a control word and its number, a brace, or `text` and some."""
    kept = frozenset(_KEPT)

    def marked(token: re.Match[str]) -> str:
        word = "par" if token[0] in ("\\\n", "\\\r") else token[1]
        if word in kept:  # An empty group ends the characters that stand in for a `\\u`.
            return f"{{}}{WORD}{word}{token[2] or ''}{WORD_END}"
        if token[0] == "{" and token.start():
            return f"{{}}{OPEN}{{"
        return f"}}{CLOSE}" if token[0] == "}" else token[0]

    rtf = _BOX.sub(_with_box, remove_pict_groups(rtf)).replace(r"\*\nesttableprops", r"\nesttableprops")
    for found in _MARK.finditer(_decoded(_TOKEN.sub(marked, _with_asides_last(rtf)))):
        if found[4]:
            yield "text", found[4]
        else:
            yield (found[2], found[3]) if found[2] else ("{" if found[1] == OPEN else "}", "")


def wrapped_html(rtf: str) -> str:
    """The page that Outlook has wrapped in RTF (MS-OXRTFEX), leaving out what it added for readers of RTF."""
    parts, is_added = [], [False]
    for token in _HTML_TOKEN.finditer(rtf):
        if token[0] == "{":
            is_added.append(is_added[-1])
        elif token[0] == "}" and len(is_added) > 1:
            is_added.pop()
        if token["switch"] is not None:
            is_added[-1] = token["switch"] != "0"
        elif token[0] in "{}" or not (is_added[-1] or token[0].startswith(r"\*\htmltag")):
            parts.append(token[0])
        else:
            parts.append(token[0] if re.match(r"\\f\d", token[0]) else "{}")  # The font tells the code page.
    return _decoded("".join(parts))


def _with_box(field: re.Match[str]) -> str:
    """A state of 25 stands for the default. LibreOffice saves none at all, and then no box is claimed."""
    states = dict(re.findall(r"\\(ffres|ffdefres)(\d+)", field[0]))
    state = states.get("ffdefres") if states.get("ffres", "25") == "25" else states["ffres"]
    return f"{{}}{box(state == '1')}{field[0]}" if states else field[0]


def _decoded(rtf: str) -> str:
    return rtf_to_text(rtf, errors="replace").encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _with_asides_last(rtf: str) -> str:
    """Move notes, text boxes, headers and footers, which striprtf would drop, to the end as paragraphs."""
    body, asides = [], []
    depth = copied = opened = 0
    opening = ""
    for token in _BRACE.finditer(rtf):
        if depth and token[0][0] in "{}":
            depth += 1 if token[0][0] == "{" else -1
            if not depth:
                asides.append(opening + rtf[opened : token.start()] + r"\par}")
                copied = token.end()
        elif token[0][0] == "{" and token[0] != "{":
            body.append(rtf[copied : token.start()])
            depth, copied, opened = 1, token.start(), token.end()
            opening = r"{\pard\plain\furniture " if token["margin"] else r"{\pard\plain "
    asides.sort(key=lambda aside: r"\furniture" in aside)
    return "".join([*body, rtf[copied:].rstrip("\0 \r\n").removesuffix("}"), r"\par", *dict.fromkeys(asides), "}"])
