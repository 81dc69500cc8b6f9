"""The models that rank sentences and candidates, and what a user's verdicts change in them."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from askwell.answers import features as F
from askwell.answers.model import Verdict
from askwell.answers.ranking.linear import AnyFeatures, Linear
from askwell.answers.scoring.type_fit import Profile
from askwell.learning import trainer
from askwell.learning.npz import Arrays, unpack
from askwell.load_once import once
from askwell.questions.answer_type.scheme import TYPES
from askwell_resources import FOLDER

WEIGHTS = FOLDER / "answers" / "ranker.npz"
L2 = 80.0
LEAST_SPREAD = 0.3
"""So that one mark on an answer with a rare feature does not make much of it."""


@dataclass(frozen=True, eq=False)
class Ranker:
    """`models` holds `sentence`, `filter` and `choice`, which narrow the search, and for each depth of reading
    `DEPTH/rank` (which candidate), `DEPTH/right` (is it exactly right) and `DEPTH/found` (is there an answer at all).
    """

    models: Mapping[str, Linear]
    thresholds: Mapping[str, float]
    """For each depth, the least `found` at which an answer is given."""
    learned: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """From the user's verdicts: each feature's centre and added weight."""
    profiles: Mapping[str, Profile] = field(default_factory=dict)

    @classmethod
    def of(cls, arrays: Arrays) -> "Ranker":
        names = [name.removesuffix("/names") for name in arrays if name.endswith("/names")]
        return cls({name: Linear.of(arrays, name) for name in names}, json.loads(str(arrays["thresholds"])))

    def arrays(self) -> dict[str, np.ndarray]:
        arrays = {key: array for name, model in self.models.items() for key, array in model.arrays(name).items()}
        return arrays | {"thresholds": np.array(json.dumps(self.thresholds))}

    @staticmethod
    @once
    def shipped() -> "Ranker":
        return Ranker.of(unpack(WEIGHTS))

    def adjustment(self, features: AnyFeatures) -> float:
        """What the user's verdicts add to a candidate's log-odds."""
        return sum((features.get(name, 0) - centre) * weight for name, (centre, weight) in self.learned.items())

    def adapted(
        self,
        verdicts: Mapping[str, Sequence[Verdict]],
        types: Mapping[str, str],
        senses: Mapping[str, str | Sequence[str]],
    ) -> "Ranker":
        """The shipped ranker, adapted to verdicts on some questions, those questions' types, and types' senses."""
        judged = [verdict for group in verdicts.values() for verdict in group if F.SHIPPED_ODDS in verdict.features]
        return replace(self, learned=self._learn(judged), profiles=_profiles(verdicts, types, senses))

    def adapter_arrays(self) -> dict[str, np.ndarray]:
        profiles = {code: [sorted(profile.senses), profile.looks] for code, profile in self.profiles.items()}
        return {"taught": np.array(json.dumps({"learned": self.learned, "profiles": profiles}))}

    def with_adapter(self, arrays: Arrays) -> "Ranker":
        """Adapters go by the names of features, so they outlast a change of the shipped weights."""
        stored = json.loads(str(arrays["taught"]))
        profiles = {code: Profile(frozenset(senses), looks) for code, (senses, looks) in stored["profiles"].items()}
        return replace(self, learned={name: tuple(pair) for name, pair in stored["learned"].items()}, profiles=profiles)

    def _learn(self, judged: Sequence[Verdict]) -> dict[str, tuple[float, float]]:
        """A logistic regression on what the shipped confidence got wrong."""
        if not judged:
            return {}
        model = self.models["quick/right"]
        centres, spreads = model.means, np.maximum(model.spreads, LEAST_SPREAD)
        scaled = (model.matrix([verdict.features for verdict in judged]) - centres) / spreads
        right, odds = np.array([[verdict.right, verdict.features[F.SHIPPED_ODDS]] for verdict in judged]).T
        weights = trainer.fit_logistic(scaled, right.astype(bool), np.zeros(len(centres)), L2, offsets=odds)
        learned = zip(model.names, centres.tolist(), (weights / spreads).tolist(), strict=True)
        return {name: (centre, weight) for name, centre, weight in learned if weight}


def _profiles(
    verdicts: Mapping[str, Sequence[Verdict]], types: Mapping[str, str], senses: Mapping[str, str | Sequence[str]]
) -> dict[str, Profile]:
    texts: defaultdict[tuple[str, bool], list[str]] = defaultdict(list)
    for question, code in types.items():
        for verdict in verdicts.get(question, ()):
            texts[code, verdict.right].append(verdict.text)
    profiles = {}
    for code in sorted({*types.values(), *senses} - TYPES.keys()):
        named = senses.get(code, ())
        profiles[code] = Profile.learned(
            [named] if isinstance(named, str) else named, texts[code, True], texts[code, False]
        )
    return profiles
