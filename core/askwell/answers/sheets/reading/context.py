"""What a column learns from its corrections: the words around a value, its label, its looks and its place."""

import math
import re
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from askwell.answers.sheets.reading.layout import Layout
from askwell.answers.sheets.reading.thesaurus import label_words
from askwell.answers.sheets.reading.wording import OPENING
from askwell.answers.sheets.values import Kind, meaning, value_at
from askwell.language.text.words import STOPWORDS
from askwell.spans import Span

LONGEST_WORDS, LONGEST_LOOKS, FOUND = 120, 7, 3
AMOUNTS = ("money", "number", "percent")
_RUN = re.compile(r"\d+|[^\W\d_]+|\s+|.")
_FIGURES = re.compile(r"\d+")
_ENDING = re.compile(r" ?(?:[^\w\s]|\w+)")


def context_features(layout: Layout, span: Span) -> dict[str, float]:
    """A larger value makes a feature take more of what a correction teaches."""
    (first, last), kind, words = layout.words_of(span), layout.kind(span), span.of(layout.text)
    begin, end = layout.words_of(layout.sentence_at(span.start))
    before = [_FIGURES.sub("0", word) for word in layout.stems[max(first - 25, 0) : first][::-1]]
    after = [_FIGURES.sub("0", word) for word in layout.stems[last : min(last + 10, end)]]
    own = before[: max(first - begin, 0)]
    features = {f"earlier {word}": 0.25 for word in before if word not in STOPWORDS}
    features |= {f"before {word}": 0.4 for word in own[:8]} | {f"after {word}": 0.3 for word in after}
    features |= {f"follows {' '.join(own[:length])}": 0.8 for length in (1, 2, 3) if len(own) >= length}
    features |= {f"in the label {word}": 0.5 for word in label_words(layout.label(span))}
    features |= {f"under {word}": 0.5 for word in label_words(layout.heading(span.start))}
    features |= {f"has {word}": 0.3 for word in layout.stems[first:last][:5] if word.isalpha()}
    alike = layout.opening if kind == "text" else layout.of_kind[kind]
    return features | {
        Cue.at(layout, span).feature: 3.5,
        f"precedes {' '.join(after[:1])}": 0.5,
        f"kind {kind}": 0.7,
        f"looks {_looks(words, kind)}": 0.5,
        f"says {meaning(layout.shown(span))}": 0.5,
        f"at the top {span.start < OPENING}": 0.4,
        f"depth {round(math.log2(span.start / 20 + 1))}": 0.7,
        f"from the end {round(math.log2((len(layout.text) - span.end) / 20 + 1))}": 0.5,
        f"{kind} number {alike.index(span) if span in alike[:4] else 'later'}": 1.0 if span in alike[:4] else 0.2,
        f"last {kind} {alike[-1:] == [span]}": 0.6,
    }


@dataclass(frozen=True)
class Cue:
    """How a confirmed value is recognised. It finds the like in other documents, whatever was asked."""

    way: Literal["label", "lead", "line", "looks"]
    """By its label, the two words that lead up to it, being one of the opening lines, or its letters and figures."""
    words: tuple[str, ...]
    kind: Kind = "text"
    ending: str = ""
    """For words in running text, what ends them. Empty where the line does."""

    @classmethod
    def at(cls, layout: Layout, span: Span) -> "Cue":
        kind, (starts, ends), (first, _) = layout.kind(span), layout.bounds, layout.words_of(span)
        label = layout.label(span)
        if label and (kind != "text" or span in layout.fields):
            return cls("label", tuple(re.findall(r"[^\W\d]+", label.lower())), kind)
        if span in layout.opening:
            return cls("line", (str(layout.opening.index(span)),))
        words = tuple(layout.text[starts[at] : ends[at]].lower() for at in range(max(first - 2, 0), first))
        ending = _ENDING.match(layout.text, span.end) if kind == "text" else None
        return cls("lead", words, kind, ending[0] if ending else "")

    @classmethod
    def of_looks(cls, words: str) -> "Cue | None":
        """Only a mixture of letters and figures, such as `CHEM 122`, says enough."""
        parts = _RUN.findall(words)
        is_mixed = len(parts) <= LONGEST_LOOKS and re.search(r"\d", words) and re.search(r"[^\W\d]", words)
        return cls("looks", tuple(map(_pattern_of, parts))) if is_mixed else None

    @property
    def feature(self) -> str:
        return f"{self.way} {' '.join(self.words)} {'words' if self.kind == 'text' else 'value'}"

    def find(self, layout: Layout) -> list[Span]:
        """The first few places."""
        if self.way == "line":
            return layout.opening[int(self.words[0]) :][:1]
        if self.way == "looks":
            alike = re.finditer(rf"(?<![\w-]){''.join(self.words)}(?:[A-Z]{{1,2}}|-\d+)?(?!\w)", layout.text)
            return [Span(*found.span()) for found in islice(alike, FOUND)]
        lead = re.compile(r"(?<!\w)" + r"[\W\d]+".join(map(re.escape, self.words)) + r"\b[^\w$€£¥]*", re.IGNORECASE)
        if not self.words or not lead.search(layout.text):
            return []
        if self.way == "label":
            spans = layout.fields if self.kind == "text" else layout.values
            return list(islice((span for span in spans if Cue.at(layout, span).feature == self.feature), FOUND))
        starts = [found.end() for found in islice(lead.finditer(layout.text), 50)]
        if self.kind != "text":
            found = (value_at(layout.text, start) for start in starts)
            return [one.span for one in found if one and one.kind == self.kind][:FOUND]
        stop = re.escape(self.ending).replace(r"\ ", r"\s") + r"(?!\w)" if self.ending else r"[\t\r\n]|  |\Z"
        value = re.compile(rf"\S(?:[^\t\n]|\n(?!\n)){{0,{LONGEST_WORDS}}}?(?={stop})")
        return [Span(*words.span()) for start in starts[:FOUND] if (words := value.match(layout.text, start))]


def _pattern_of(run: str) -> str:
    if run.isdigit():
        return rf"\d{{{len(run)}}}"
    if run.isalpha():
        return "[A-Z][A-Za-z]*" if run[0].isupper() else "[a-z]+"
    return " " if run.isspace() else re.escape(run)


def _looks(words: str, kind: Kind) -> str:
    if kind == "duration":
        return words.split()[-1].lower().rstrip("s")
    return "".join(
        map(_pattern_of, _RUN.findall(re.sub(r"[\d,]+", "9", words) if kind in AMOUNTS else words)[:LONGEST_LOOKS])
    )
