"""What the lower half of the sentence encoder makes of each mention in its sentences."""

from collections.abc import Sequence

import numpy as np

from askwell.language.coreference import Mention
from askwell.language.downloads import fetch
from askwell.language.neural import Encoder
from askwell.language.tree import Tree
from askwell.once import once

WIDTH = 384
_LAST_LAYER = "encoder.layer.2.output.LayerNorm"
"""The three layers above it blur each word into the sentence's topic, which tells less about relations."""
_ENCODED_AT_ONCE = 450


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
        whole, pieces, offsets = _lower_encoder().embed_tokens(tree.text[start:end])
        for mention in run:
            span = tree.span(mention.first, mention.last)
            first, last = np.searchsorted(offsets[:, 0] + start, (span.start, span.end))
            vectors[mention] = pieces[first:last].mean(axis=0) if first < last else whole
    return vectors


@once
def _lower_encoder() -> Encoder:
    import onnx
    import onnxruntime

    encoder, model = Encoder("encoder", 256), onnx.load(fetch("encoder") / "model.onnx")
    graph = model.graph
    del graph.node[[node.output[0] for node in graph.node].index(_LAST_LAYER) + 1 :]
    graph.output[0].name = _LAST_LAYER
    options = encoder.session.get_session_options()
    options.log_severity_level = 3  # It would list the weights of the layers that were cut.
    encoder.session = onnxruntime.InferenceSession(
        model.SerializeToString(), options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
    return encoder
