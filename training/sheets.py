"""Fit the weights that choose among a cell's candidates before a column has any correction."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from askwell import Project
from askwell.answers.query import Query
from askwell.answers.sheets.candidates import WEIGHTS
from askwell.answers.sheets.reading.features import CellFeatures
from askwell.answers.sheets.reading.layout import Layout
from askwell.answers.sheets.reading.question import ColumnQuestion, guessed_type
from askwell.answers.sheets.reading.search import CellSearch
from askwell.learning import linear
from askwell.learning.linear import FeatureRows, Weights
from askwell.learning.npz import pack
from training import sheets_data
from training.sheets_data import LabelledColumn, says

L2 = 1.0
Example = tuple[FeatureRows, np.ndarray]


def examples(project: Project, columns: list[LabelledColumn], *, neural_models: bool) -> Iterator[Example]:
    layout_of = cache(lambda path: Layout(project.document(project.name_of(path))))
    for column in columns:
        analysis = project.analyze(column.question)
        query = Query.of(analysis, project.index.snapshot())
        question = ColumnQuestion.of(query, column.name, guessed_type(column.name, analysis))
        # Most of these columns are usual fields, and many of a user's are not. So each is also learned as unknown.
        as_unknown = [replace(question, field=None)] if question.field and column.is_written else []
        for one in (question, *as_unknown):
            for path, right in column.right.items():
                search = CellSearch(one, layout := layout_of(path))
                spans, features = search.run(neural_models=neural_models), CellFeatures(search)
                is_right = np.array([not right, *(says(layout.shown(span), right) for span in spans)])
                rows = map(features.crossed, [features.of_nothing(), *map(features.of, spans)])
                if is_right.any():
                    yield FeatureRows.of(list(rows)), is_right


def fitted(found: list[Example]) -> Weights:
    rows, right = FeatureRows.stack([rows for rows, _ in found]), [right for _, right in found]
    return linear.train(rows, linear.Rivals(list(map(len, right))), np.concatenate(right), L2, tolerance=0.05)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    arguments = parser.parse_args()
    work = arguments.work.resolve() / "sheets"
    columns = [
        column for path in sorted(sheets_data.SETS.glob("*.txt")) for column in sheets_data.written_set(path, work)
    ]
    columns += [*sheets_data.contracts(arguments.data), *sheets_data.syllabi(arguments.data)]
    columns += [*sheets_data.articles(arguments.data, work), *sheets_data.office()]
    arrays = {}
    with sheets_data.project_of(columns, work / "training.askwell") as project:
        for name, neural_models in (("read", True), ("rough", False)):
            found = list(examples(project, columns, neural_models=neural_models))
            arrays |= fitted(found).arrays(name)
            print(f"{name}: {len(found):,} cells")
    WEIGHTS.write_bytes(pack(arrays))


if __name__ == "__main__":
    main()
