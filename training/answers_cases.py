"""The questions that the ranker is fitted on, from several kinds of collection, and what counts as right for each."""

import json
import random
from argparse import Namespace
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from askwell import Project
from askwell.answers.constraints.scope import Scope
from askwell.answers.corpus import Corpus
from askwell.answers.model import Answers
from askwell.answers.query import Query
from askwell.answers.retrieval.chunks import Chunk
from askwell.answers.retrieval.sentences import Sentence
from training import real_data
from training.answers_cache import remembering
from training.answers_data import Gold, collection, questions
from training.questions_data import records

MOST_OF_A_SET = 1000


@dataclass(frozen=True, eq=False)
class Case:
    """A question of SQuAD or TrecQA, whose answer must match exactly."""

    collection: str
    gold: Gold
    query: Query
    sources: Corpus
    documents: set[int] | None
    answer_is: Literal["there", "left out", "not stated"] = "there"

    @cached_property
    def scope(self) -> Scope:
        return Scope.of(self.query, self.sources.snapshot, self.documents)

    @property
    def is_short(self) -> bool:
        """Whether a short answer to it can be told right or wrong."""
        return self.answer_is != "not stated"

    def accepts(self, text: str) -> bool:
        return self.answer_is == "there" and self.gold.accepts(text)

    def holds_answer(self, sentence: Sentence) -> bool:
        return self._is_at(
            sentence.excerpt.document.name, sentence.quotation.start, sentence.quotation.end, sentence.text
        )

    def is_answered_by(self, chunk: Chunk) -> bool:
        return self._is_at(chunk.excerpt.document.name, chunk.span.start, chunk.span.end, chunk.text)

    def is_right(self, found: Answers) -> bool:
        return bool(found.answers) and self.accepts(found.answers[0].text)

    def _is_at(self, document: str, start: int, end: int, text: str) -> bool:
        is_near = self.gold.start < 0 or (document == self.gold.document and start <= self.gold.start < end)
        return self.answer_is == "there" and is_near and any(answer in text for answer in self.gold.answers)


@dataclass(frozen=True, eq=False, kw_only=True)
class RealCase(Case):
    """A question as a person asked it, judged as `score_real.py` judges."""

    row: dict
    data: Path

    @property
    def is_short(self) -> bool:
        return self.row["kind"] in ("short", "unanswerable")

    def accepts(self, text: str) -> bool:
        return self.row["kind"] != "long" and real_data.scorer(self.data).is_right(self.row, {"text": text})

    def is_right(self, found: Answers) -> bool:
        return any(
            real_data.scorer(self.data).is_right(self.row, one) for one in real_data.as_line(found)["answers"][:1]
        )

    def _is_at(self, document: str, start: int, end: int, text: str) -> bool:
        return real_data.answers_it(self.data, self.row, document, text)


def all_cases(arguments: Namespace) -> list[Case]:
    """In a random order."""
    cases = [*wiki_cases(arguments), *trec_cases(arguments)]
    cases += [case for name in real_data.NEURAL_SHARES for case in real_cases(arguments, name)]
    return random.Random(0).sample(cases, len(cases))


def wiki_cases(arguments: Namespace) -> list[Case]:
    wiki = collection(arguments)
    sources, ids = remembering(wiki.answerer.sources(), arguments.work), set(wiki.library.ids())
    tune = questions(arguments.data, "wiki-tune-questions.jsonl", shuffled=True)[: arguments.questions]
    cases = []
    for number, gold in enumerate(tune):
        cases.append(Case("wiki", gold, Query.of(wiki.analyze(gold.question), sources.snapshot), sources, None))
        if number % 8 == 0:
            cases.append(replace(cases[-1], documents=ids - {wiki.library.id_of(gold.document)}, answer_is="left out"))
    return cases


def trec_cases(arguments: Namespace) -> list[Case]:
    project, judged = trecqa(arguments, "train")
    sources, cases = remembering(project.answerer.sources(), arguments.work), []
    for row, names in judged:
        if answers := tuple({one["answer"] for one in row["candidates"] if one["correct"] and one["answer"]}):
            query = Query.of(project.analyze(row["question"]), sources.snapshot)
            gold = Gold(row["id"], row["question"], answers, "")
            cases.append(Case("trecqa", gold, query, sources, project.library.ids_within(names)))
    return cases


def real_cases(arguments: Namespace, name: str) -> list[Case]:
    real = real_data.collection(arguments, name)
    sources, cases = remembering(real.project.answerer.sources(), arguments.work), []
    for row in real.share(neural=False)[:MOST_OF_A_SET]:
        gold = Gold(row["id"], row["question"], tuple(row["answers"]), row["document"])
        query = Query.of(real.project.analyze(row["question"]), sources.snapshot)
        answer_is = "not stated" if row["kind"] == "unanswerable" else "there"
        cases.append(RealCase(name, gold, query, sources, real.documents(row), answer_is, row=row, data=arguments.data))
    return cases


def trecqa(arguments: Namespace, split: str) -> tuple[Project, list[tuple[dict, dict[str, bool]]]]:
    """A project of the candidate sentences, shuffled; and each question with its sentences' names and judgements."""
    rows = records(arguments.data / "trecqa" / f"{split}.jsonl")
    texts = sorted({one["text"] for row in rows for one in row["candidates"]})
    names = {
        texts[place]: f"s{number}" for number, place in enumerate(np.random.default_rng(0).permutation(len(texts)))
    }
    path = arguments.work / f"trecqa-{split}.jsonl"
    path.write_text("".join(json.dumps({"id": name, "text": text}) + "\n" for text, name in names.items()))
    project = Project(path.with_suffix(".askwell"))
    project.add(path, wait=False)
    project.index.meanings.encode()
    return project, [(row, {names[one["text"]]: one["correct"] for one in row["candidates"]}) for row in rows]
