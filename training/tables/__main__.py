"""Fits the ranker of queries over tables.

Some tables are held out first, to fit the confidence and to print figures. The shipped networks then see them too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from askwell.answers.tables.parsing.ranker import LEAST_GIVEN, WEIGHTS, Ranker, doubts
from askwell.learning import npz, trainer
from training.questions_data import data_parser
from training.tables import fitting
from training.tables.crosstabs import crosstabs
from training.tables.examples import Choice, Encoder, Example, prose, public
from training.tables.invented import invented

NETWORKS = 2
REPEATS = {"finance-tables": 3}
"""A small collection is seen so many times in each pass."""


def collections(data: Path, work: Path) -> dict[str, Iterator[Example]]:
    real = {name: public(data, name) for name in ("finance-tables", "web-tables")}
    return real | {"sheets": invented(), "crosstabs": crosstabs(), "syllabi": prose(data, work)}


def outcomes(ranker: Ranker, choices: Sequence[Choice]) -> tuple[np.ndarray, np.ndarray]:
    """For each question, the doubts about its first answer and whether that is right."""
    rows, right = [], []
    for choice in choices:
        chances = np.exp(ranker.scores(choice.encoded))
        nothing, *others = np.bincount(choice.answers, chances, 2)
        own = np.flatnonzero(choice.answers == np.argmax(others) + 1)
        own = own if len(own) else np.zeros(1, int)
        rows.append(
            doubts(
                chances[own] * choice.answers[own].astype(bool),
                nothing,
                choice.encoded.traits[own[chances[own].argmax()]],
            )
        )
        right.append(choice.right[own].any())
    return np.array(rows), np.array(right)


def calibrated(ranker: Ranker, held_out: Sequence[Choice]) -> Ranker:
    rows, right = outcomes(ranker, held_out)
    weights = trainer.fit_logistic(rows, right, np.zeros(rows.shape[1]), 1.0, np.zeros(len(rows)))
    given = trainer.sigmoid(rows @ weights) >= LEAST_GIVEN
    groups = np.array([f"{one.collection} {one.kind}" for one in held_out])
    reachable = np.array([one.right.any() for one in held_out])
    for group in sorted({*groups, *(one.collection for one in held_out)}):
        own = np.char.startswith(groups, group)
        figures = {"reachable": reachable, "first": right, "given": given, "right": right & given}
        shown = [f"{name} {flags[own].mean():.3f}" for name, flags in figures.items()]
        print(f"{group:32}{own.sum():5}", *shown, f"trust {right[own & given].sum() / max(given[own].sum(), 1):.3f}")
    return replace(ranker, calibration=weights)


def fitted(choices: Sequence[Choice], names: Sequence[str], *, linear: bool = False) -> tuple[Ranker, list[Choice]]:
    """On those that are not held out. The others come back, with their features numbered for it."""
    choices, names, vectors = fitting.with_common_features(choices, names)
    own = [one for one in choices if not one.is_held_out for _ in range(REPEATS.get(one.collection, 1))]
    networks = [fitting.fit(own, len(names), 0 if linear else vectors, seed) for seed in range(NETWORKS)]
    return Ranker(names, networks, np.zeros(0)), [one for one in choices if one.is_held_out]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--work", type=Path, required=True, help="a folder for what is kept between runs")
    parser.add_argument("--linear", action="store_true", help="only measure a model with no hidden layers")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    encoder = Encoder(arguments.data, arguments.work)
    examples = collections(arguments.data, arguments.work)
    choices = [encoder.choice(name, one) for name, own in examples.items() for one in own if one.found]
    encoder.save()
    names = list(encoder.numbers)
    calibration = calibrated(*fitted(choices, names, linear=arguments.linear)).calibration
    if not arguments.linear:
        ranker, _ = fitted([replace(one, is_held_out=False) for one in choices], names)
        WEIGHTS.write_bytes(npz.pack(replace(ranker, calibration=calibration).arrays()))


if __name__ == "__main__":
    main()
