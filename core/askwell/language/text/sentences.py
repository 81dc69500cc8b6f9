"""Sentences, found by rule: fast enough for indexing, and the same with or without a model."""

import re
from collections.abc import Iterator
from itertools import pairwise

from askwell.language.text.words import STOPWORDS
from askwell.spans import Span

LONGEST_SENTENCE = 1000
_WIDEST_WRAP = 200

_BEFORE_A_NAME = frozenset(
    """
    adm brig capt cf cmdr col cpl dr e.g fr ft gen gov hon i.e lt maj messrs mlle mme mr mrs ms mt pres prof pvt rep rev
    sen sgt st ste supt v viz vs
    """.split()  # noqa: SIM905
)
_BEFORE_A_NUMBER = frozenset(
    """
    approx apr art aug ca ch chap dec eq eqn eqs est ext feb fig figs fl jan jul jun mar max min no nos nov oct op p
    para pp ref refs sec sect sep sept tab tel ver vol vols
    """.split()  # noqa: SIM905
)
_MAY_END_A_SENTENCE = frozenset(
    "al assn ave blvd bros co corp dept ed eds esq etc inc jr ltd ph.d rd sp spp sr univ".split()  # noqa: SIM905
)
_OPENERS = STOPWORDS - {"a", "i", "s", "t"} | {"although", "despite", "later", "many", "since", "today"}

_STOP = re.compile(r"""[.!?…](?<![.!?…].)[.!?…]*+["'”’)\]»]*+(?:\[[\w ,–-]{1,20}\])*+(?=\s)|[。！？।][」』”]?""")
_LAST_WORD = re.compile(r"(?<![\w.])[\w.]+\Z")
_NEXT_WORD = re.compile(r"""\s*+["'“‘(\[]*(\w*)(\.?)""")
_INITIALS = re.compile(r"[^\W\d_](?:\.[^\W\d_])*")
_LINE = re.compile(r"[^\n\r\f\v\u2028\u2029]*+(?:\r\n|.|\Z)", re.DOTALL)
_LIST_ITEM = re.compile(r"\s*(?:[-*+–•◦▪‣·]\s|[•◦▪‣|]|#{1,6}\s|\(?(?:\d{1,2}|[a-z])[.)]\s|[A-Z]\w*(?: \w+)?:\s)")
_ITEM_NUMBER = re.compile(r"(?:\A|[\n\r])[ \t#]*\d{1,2}(?:\.\d{1,2})*\Z")
_VISIBLE = re.compile(r"\S")


def split_sentences(text: str) -> list[Span]:
    """Every character but white space is in exactly one sentence, and none is longer than `LONGEST_SENTENCE`."""
    cuts = sorted({0, len(text), *_after_stops(text), *_after_lines(text)})
    return [sentence for start, end in pairwise(cuts) for sentence in _pieces(text, start, end)]


def _after_stops(text: str) -> Iterator[int]:
    caseless = text.islower()
    for stop in _STOP.finditer(text):
        if _ends_sentence(text, stop, caseless):
            yield stop.end()


def _ends_sentence(text: str, stop: re.Match[str], caseless: bool) -> bool:
    following = _NEXT_WORD.match(text, stop.end())
    assert following
    next_word = following[1]
    nearby = text[max(stop.start() - 12, 0) : stop.start()]
    if nearby.endswith(" "):
        return not nearby.endswith(". ") and not text.startswith(" .", stop.end())  # Tokenised text, or ". . ."
    if next_word[:1].islower() and next_word.islower() and not caseless:
        return False
    last = _LAST_WORD.search(nearby) if stop[0] == "." else None
    if not last:
        return True
    word = last[0].lower()
    if word in _BEFORE_A_NAME and (last[0] != "ms" or caseless) and last[0] != "V":
        return word in ("st", "ft") and next_word.lower() in _OPENERS
    if word in _BEFORE_A_NUMBER and (next_word[:1].isdigit() or next_word[1:2].isdigit()):
        return False
    if word in _MAY_END_A_SENTENCE or _INITIALS.fullmatch(word):
        return not following[2] and (next_word.lower() in _OPENERS or next_word == "A") and not caseless
    return not _ITEM_NUMBER.search(nearby)


def _after_lines(text: str) -> Iterator[int]:
    lines = list(_LINE.finditer(text))
    above = ""
    for line, following in pairwise(lines):
        content = line[0].rstrip()
        if line[0].endswith("\u2029") or not _is_wrapped(above, content, following[0].rstrip()):
            yield line.end()
        above = content


def _is_wrapped(above: str, line: str, below: str) -> bool:
    """Whether a line ends only because the next word did not fit on it."""
    if not line or not below or line.startswith("#") or _LIST_ITEM.match(below):
        return False
    if "\t" in line.lstrip() and "\t" in below:  # Rows of a table.
        return False
    next_word, last_word = below.split(None, 1)[0], line.rsplit(None, 1)[-1]
    if next_word[0].islower() or line[-1] in ",-\u00ad" or last_word in STOPWORDS:
        return True
    if "\t" in line.lstrip() or len(line) > _WIDEST_WRAP:
        return False
    width = max(25, len(below), len(above) if len(above) <= _WIDEST_WRAP else 0)
    return len(line) + 1 + len(next_word) >= 0.75 * width


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """The text between two cuts without the blanks around it, cut again at the best pause if it runs on too long."""
    while first := _VISIBLE.search(text, start, end):
        start = first.start()
        limit = start + LONGEST_SENTENCE
        if end > limit:
            pauses = (text.rfind(pause, limit - LONGEST_SENTENCE // 2, limit) for pause in ("\n", "; ", ", ", " "))
            limit = next((pause + 1 for pause in pauses if pause >= 0), limit)
        yield Span(start, start + len(text[start : min(limit, end)].rstrip()))
        start = min(limit, end)
