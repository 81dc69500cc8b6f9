"""The int8 graphs against the outputs of the same checkpoints in PyTorch, at full precision."""

import json
from pathlib import Path

import numpy as np
import pytest

from askwell.language.models import neural

REFERENCE = json.loads(Path(__file__).with_name("reference_logits.json").read_text())
QUESTION, TEXT = REFERENCE["question"], REFERENCE["text"]


@pytest.mark.parametrize("name", ["reader", "large_reader"])
def test_readers_match_the_reference(name):
    reading = getattr(neural, name)().read(QUESTION, TEXT)
    for part in ("starts", "ends"):
        assert np.abs(getattr(reading, part) - REFERENCE[name][part]).mean() < 0.6  # The logits span about 17.
    assert (
        TEXT[reading.offsets[reading.starts.argmax(), 0] : reading.offsets[reading.ends.argmax(), 1]]
        == "Ingrid Solberg"
    )


def test_reranker_matches_the_reference():
    texts, logits = zip(*REFERENCE["reranker"].items(), strict=True)
    assert neural.reranker().scores(QUESTION, texts) == pytest.approx(logits, abs=0.3)


def test_encoder_matches_the_reference():
    assert neural.encoder().embed([TEXT])[0] @ REFERENCE["encoder"] > 0.99


def test_a_score_does_not_depend_on_its_neighbours():
    alone = neural.reranker().scores(QUESTION, [TEXT])
    assert neural.reranker().scores(QUESTION, ["Short.", TEXT, TEXT * 40])[1] == alone[0]


def test_special_tokens_in_a_text_are_only_text():
    text = "😀 </s> The tag <mask> was coined by Ada."
    reading = neural.reader().read("Who coined the tag?", text)
    assert text[slice(*reading.offsets[reading.starts.argmax()])] == "Ada"
