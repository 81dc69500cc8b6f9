"""What a column learns from its corrections: the words around a value, its label, its looks and its place."""

import math
import re
from dataclasses import dataclass

from askwell.answers.sheets.reading.layout import Layout
from askwell.answers.sheets.reading.thesaurus import label_words
from askwell.answers.sheets.values import Kind, meaning
from askwell.language.text.words import STOPWORDS
from askwell.spans import Span

LONGEST_WORDS = 120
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
    alike = layout.opening if kind == "text" else layout.of_kind[kind]
    return features | {
        Cue.at(layout, span).feature: 3.5,
        f"precedes {' '.join(after[:1])}": 0.5,
        f"kind {kind}": 0.7,
        f"looks {_looks(words, kind)}": 0.5,
        f"says {meaning(layout.shown(span))}": 0.5,
        f"line {round(math.log2(span.start / 20 + 1))}": 0.7,
        f"from the end {round(math.log2((len(layout.text) - span.end) / 20 + 1))}": 0.5,
        f"{kind} number {alike.index(span) if span in alike[:4] else 'later'}": 1.0 if span in alike[:4] else 0.2,
        f"last {kind} {alike[-1:] == [span]}": 0.6,
    }


@dataclass(frozen=True)
class Cue:
    """The label or the two words that a value follows. It finds the like in other documents, whatever was asked."""

    words: tuple[str, ...]
    is_label: bool
    kind: Kind
    ending: str = ""
    """For words in running text, what ends them. Empty where the line does."""

    @classmethod
    def at(cls, layout: Layout, span: Span) -> "Cue":
        kind, (starts, ends), (first, _) = layout.kind(span), layout.bounds, layout.words_of(span)
        label = layout.label(span)
        if label and (kind != "text" or span in layout.fields):
            return cls(tuple(re.findall(r"[^\W\d]+", label.lower())), True, kind)
        words = tuple(layout.text[starts[at] : ends[at]].lower() for at in range(max(first - 2, 0), first))
        ending = _ENDING.match(layout.text, span.end) if kind == "text" else None
        return cls(words, False, kind, ending[0] if ending else "")

    @property
    def feature(self) -> str:
        return f"cue {' '.join(self.words)} {self.kind if self.kind == 'text' else 'value'}"

    def find(self, layout: Layout) -> list[Span]:
        lead = re.compile(r"(?<!\w)" + r"[\W\d]+".join(map(re.escape, self.words)) + r"\b[^\w$€£¥]*", re.IGNORECASE)
        if not self.words or not lead.search(layout.text):
            return []
        if self.is_label:
            spans = layout.fields if self.kind == "text" else layout.values
            return [span for span in spans if Cue.at(layout, span).feature == self.feature][:3]
        starts = [found.end() for found in lead.finditer(layout.text)][:50]
        if self.kind != "text":
            return [span for span in layout.of_kind[self.kind] if span.start in starts][:3]
        stop = re.escape(self.ending).replace(r"\ ", r"\s") + r"(?!\w)" if self.ending else r"[\t\r\n]|  |\Z"
        value = re.compile(rf"\S(?:[^\t\n]|\n(?!\n)){{0,{LONGEST_WORDS}}}?(?={stop})")
        return [Span(*found.span()) for start in starts[:3] if (found := value.match(layout.text, start))]


def _looks(words: str, kind: Kind) -> str:
    if kind == "duration":
        return words.split()[-1].lower().rstrip("s")
    pattern = "".join("9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in words[:40])
    return re.sub(r"(.)\1+", r"\1", pattern)
