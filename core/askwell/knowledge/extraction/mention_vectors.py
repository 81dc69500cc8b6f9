"""What the lower half of the sentence encoder makes of each mention in its sentences."""

from collections.abc import Sequence

import numpy as np

from askwell.language.models.neural import Encoder
from askwell.language.parse.coreference import Mention
from askwell.language.parse.tree import Tree
from askwell.load_once import once

WIDTH = 384
_ENCODED_AT_ONCE = 450

# The three layers above these blur each word into the sentence's topic, which tells less about relations.
_encoder = once(lambda: Encoder("encoder", 256, layers=3))


def mention_vectors(tree: Tree, mentions: Sequence[Mention]) -> dict[Mention, np.ndarray]:
    """Mentions of neighbouring sentences are read together."""
    runs: list[list[Mention]] = []
    for mention in mentions:
        sentence, last = tree.sentence_of[mention.top], tree.sentence_of[runs[-1][-1].top] if runs else -2
        opening = tree.sentences[tree.sentence_of[runs[-1][0].top]].start if runs else 0
        if sentence != last and (sentence > last + 1 or tree.sentences[sentence].end - opening > _ENCODED_AT_ONCE):
            runs.append([])
        runs[-1].append(mention)
    vectors = {}
    for run in runs:
        start = tree.sentences[tree.sentence_of[run[0].top]].start
        end = tree.sentences[tree.sentence_of[run[-1].top]].end
        whole, pieces, offsets = _encoder().embed_tokens(tree.text[start:end])
        for mention in run:
            span = tree.span(mention.first, mention.last)
            first, last = np.searchsorted(offsets[:, 0] + start, (span.start, span.end))
            vectors[mention] = pieces[first:last].mean(axis=0) if first < last else whole
    return vectors
