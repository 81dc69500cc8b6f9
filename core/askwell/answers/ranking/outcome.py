"""What a question comes to: an answer, a passage that probably answers it, or nothing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from askwell.answers import features as F
from askwell.answers.features import Features
from askwell.answers.query import Query
from askwell.answers.ranking.confidence import Ranked
from askwell.answers.retrieval.chunks import Chunk

SHORT_ENOUGH = 0.5
"""The confidence at which a short answer is given as such. Below it, its passage is."""
UNMATCHED = 0.2
"""What is left of an answer's confidence when its document lacks a name or number of the question."""
_SIZE_FREE = (F.CHUNK_RELEVANCE, F.CHUNK_MEANING, F.CHUNK_OVERLAP, F.CHUNK_CHANCE, F.CHUNK_LENGTH)
"""The choice must mean the same in one document as in 20,000, so it sees no rank or score of a search by words."""
_SITUATED = (F.CHUNK_FOR_SITUATION, F.CHUNK_FOR_ASKING, F.CHUNK_SITUATED_MEANING)


@dataclass(frozen=True)
class Outcome:
    kind: Literal["answer", "passage", "nothing"]
    ranked: Sequence[Ranked]


def shared_features(query: Query, chunk: Chunk) -> Features:
    """What any judgement of a chunk goes by."""
    relevance = chunk.features[F.CHUNK_RELEVANCE]
    return {name: chunk.features.get(name, 0) for name in (*_SIZE_FREE, *_SITUATED)} | {
        F.BIAS: 1,
        F.HAS_SITUATION: query.has_situation,
        F.CHUNK_ABOVE_0: max(relevance, 0),
        **F.QUESTION_LENGTH.of(query.length),
    }


def passage_features(query: Query, chunk: Chunk, best: Ranked) -> Features:
    """With what was made of the `best` short answer in it."""
    seen, confidence = best.features, min(max(best.confidence, 1e-3), 1 - 1e-3)
    kept = (F.NAMES_MISSING, F.TYPE_FITS, F.OVERLAP_WITH_TITLE, F.READER.read, F.READER.over_no_answer, F.READER.doubt)
    forms = dict(query.analysis.form_probabilities)
    return (
        shared_features(query, chunk)
        | {name: seen.get(name, 0) for name in kept}
        | {F.SHORT_ODDS: math.log(confidence / (1 - confidence)), F.ASKS_FOR_FACT: forms.get("fact", 1)}
        | {
            F.FACT_WITHOUT_READING: forms.get("fact", 1) * seen.get(F.READER.doubt, 0),
            F.FIRST_PERSON: query.is_personal,
        }
    )
