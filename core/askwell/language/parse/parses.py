"""Tags, dependencies and entities of a document's text, small enough to store for every sentence."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from askwell.language.parse.pipeline import nlp
from askwell.spans import Span

if TYPE_CHECKING:
    from spacy.tokens import Doc

# Stored parses hold places in these lists: add only at their ends.
TAGS = """XX $ '' , -LRB- -RRB- . : ADD AFX CC CD DT EX FW HYPH IN JJ JJR JJS LS MD NFP NN NNP NNPS NNS PDT POS PRP PRP$
    RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB `` _SP""".split()  # noqa: SIM905
DEPENDENCIES = """dep ROOT acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj csubj
    csubjpass dative det dobj expl intj mark meta neg nmod npadvmod nsubj nsubjpass nummod oprd parataxis pcomp pobj
    poss preconj predet prep prt punct quantmod relcl xcomp""".split()  # noqa: SIM905
ENTITIES = """O CARDINAL DATE EVENT FAC GPE LANGUAGE LAW LOC MONEY NORP ORDINAL ORG PERCENT PERSON PRODUCT QUANTITY TIME
    WORK_OF_ART""".split()  # noqa: SIM905
_CODES = [{label: code for code, label in enumerate(labels)} for labels in (TAGS, DEPENDENCIES, ENTITIES)]

_START, _END, _HEAD, _TAG, _DEPENDENCY, _ENTITY, _OPENS_ENTITY = range(7)
_NOUN_ROLES = {"nsubj", "nsubjpass", "dobj", "pobj", "pcomp", "dative", "appos", "attr", "oprd", "conj", "ROOT"}
_SKIPPED_PIPES = ("attribute_ruler", "lemmatizer")

Labelled = tuple[str, int, int]


@dataclass(frozen=True, eq=False)
class Parse:
    """Whole sentences, a row for each token. Offsets are the document's; a head is stored as a step from its token."""

    rows: np.ndarray

    @classmethod
    def joined(cls, parts: Iterable["Parse"]) -> "Parse":
        return cls(np.concatenate([np.empty((0, 7), np.int32), *(part.rows for part in parts)]))

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Parse":
        planes = np.frombuffer(zlib.decompress(stored), np.uint8).reshape(4, -1)
        rows = np.ascontiguousarray(planes.T).view("<i4").reshape(7, -1).T.copy()
        rows[:, :_HEAD] = rows[:, :_HEAD].cumsum().reshape(-1, 2)
        return cls(rows)

    def to_bytes(self) -> bytes:
        """Gaps and lengths in place of offsets, column by column and byte by byte: about three bytes a token."""
        rows = self.rows.astype("<i4")
        rows[:, :_HEAD] = np.diff(rows[:, :_HEAD].ravel(), prepend=0).reshape(-1, 2)
        return zlib.compress(rows.T.ravel().view(np.uint8).reshape(-1, 4).T.tobytes())

    def __len__(self) -> int:
        return len(self.rows)

    def within(self, sentences: Span) -> "Parse":
        first, last = np.searchsorted(self.starts, [sentences.start, sentences.end])
        return Parse(self.rows[first:last])

    @property
    def starts(self) -> np.ndarray:
        return self.rows[:, _START]

    @property
    def ends(self) -> np.ndarray:
        return self.rows[:, _END]

    @property
    def heads(self) -> np.ndarray:
        """The index of each token's governor; its own for a root."""
        return self.rows[:, _HEAD] + np.arange(len(self))

    @cached_property
    def tags(self) -> tuple[str, ...]:
        return tuple(map(TAGS.__getitem__, self.rows[:, _TAG].tolist()))

    @cached_property
    def dependencies(self) -> tuple[str, ...]:
        return tuple(map(DEPENDENCIES.__getitem__, self.rows[:, _DEPENDENCY].tolist()))

    @cached_property
    def subtrees(self) -> tuple[list[int], list[int]]:
        """For each token, the first token below it and the one after the last."""
        heads = self.heads.tolist()
        firsts, lasts = list(range(len(self))), list(range(1, len(self) + 1))
        for token, head in enumerate(heads):
            firsts[head] = min(firsts[head], firsts[token])
        for token in reversed(range(len(self))):
            lasts[heads[token]] = max(lasts[heads[token]], lasts[token])
        return firsts, lasts

    def entity_tokens(self) -> Iterator[Labelled]:
        """Each entity's label, first token and the token after its last."""
        labels, opens = self.rows[:, _ENTITY], self.rows[:, _OPENS_ENTITY]
        firsts, breaks = np.flatnonzero(opens), np.flatnonzero(np.append((labels == 0) | (opens == 1), True))
        lasts = breaks[np.searchsorted(breaks, firsts, "right")]
        return zip(map(ENTITIES.__getitem__, labels[firsts].tolist()), firsts.tolist(), lasts.tolist(), strict=True)

    def phrase_tokens(self) -> Iterator[Labelled]:
        """The same for each noun (`np`) and verb (`vp`) with what precedes it, and each prepositional phrase (`pp`)."""
        firsts, lasts = self.subtrees
        noun_end = 0
        for token, (tag, role) in enumerate(zip(self.tags, self.dependencies, strict=True)):
            if tag.startswith(("NN", "PRP")) and role in _NOUN_ROLES:
                yield "np", max(firsts[token], noun_end), token + 1
                noun_end = token + 1
            elif role in ("prep", "agent"):
                yield "pp", token, lasts[token]
            elif tag.startswith("VB") and role not in ("aux", "auxpass", "amod"):
                first = token
                while first > firsts[token] and self.dependencies[first - 1] in ("aux", "auxpass", "neg", "advmod"):
                    first -= 1
                yield "vp", first, token + 1

    @property
    def entities(self) -> tuple[Labelled, ...]:
        return self._in_characters(self.entity_tokens())

    @property
    def phrases(self) -> tuple[Labelled, ...]:
        return self._in_characters(self.phrase_tokens())

    def _in_characters(self, found: Iterable[Labelled]) -> tuple[Labelled, ...]:
        starts, ends = self.starts.tolist(), self.ends.tolist()
        return tuple((label, starts[first], ends[last - 1]) for label, first, last in found)


def parse_sentences(sentences: Sequence[tuple[int, str]]) -> list[Parse]:
    """Parse each (offset, text) on its own, so that the result does not depend on what else is parsed."""
    # spaCy takes a line break or a second space for a token, and parses worse around it.
    texts = (" ".join(text.split()) for _, text in sentences)
    docs = nlp().pipe(texts, disable=_SKIPPED_PIPES, batch_size=48)
    return [_parse_of(doc, offset, text) for doc, (offset, text) in zip(docs, sentences, strict=True)]


def _parse_of(doc: "Doc", offset: int, text: str) -> Parse:
    tags, dependencies, entities = _CODES
    rows, end = [], 0
    for token in doc:
        start = text.index(token.text, end)
        end = start + len(token)
        labels = tags.get(token.tag_, 0), dependencies.get(token.dep_, 0), entities.get(token.ent_type_, 0)
        rows.append((offset + start, offset + end, token.head.i - token.i, *labels, token.ent_iob_ == "B"))
    return Parse(np.array(rows, np.int32).reshape(-1, 7))
