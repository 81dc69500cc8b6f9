"""The follow-up strategies, compared.

rewrites   F1 of the words that each adds to a question, against those that a person's rewrite adds
readings   the same F1 with no topic set, for the sure reading and for the possible one
unrelated  the share of real questions that are left as typed, when each follows others from other sets
answers    right answers in conversations made from wiki-tune
"""

import random
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np

from askwell import Project
from askwell.language.text.words import STOPWORDS, normal_words
from askwell.questions.analysis import Turn
from askwell.questions.followups.rewriting import STRATEGIES, readings as readings_of, resolve
from benchmarks.projects import annotated
from benchmarks.runner import main
from training.questions_data import REAL_SETS, real_questions, records

EACH_KIND = 60
CHAINS, CHAIN_LENGTH = 170, 12
DEVELOPED_ON = {"cast": 15, "canard-dev": 40}
"""The rules were worked out on so many conversations at the start of each set, which are left out of its score."""


def added_f1(series: Sequence[dict], rewritten: Sequence[str], ignored: frozenset[str]) -> tuple[float, float]:
    """Over all added words together, and the mean over questions (1 where both add nothing)."""
    counts = []
    for record, rewrite in zip(series, rewritten, strict=True):
        old = ignored.union(normal_words(record["question"]))
        wanted, added = (set(normal_words(text)) - old for text in (record["rewrite"], rewrite))
        counts.append((2 * len(wanted & added), len(wanted) + len(added)))
    hits, totals = np.array(counts).T
    return hits.sum() / max(totals.sum(), 1), np.where(totals, hits / np.maximum(totals, 1), 1).mean()


def scored_series(data: Path, name: str) -> list[dict]:
    series = records(data / "series" / f"{name}.jsonl")
    series = series[[place for place, one in enumerate(series) if not one["history"]][DEVELOPED_ON[name]] :]
    print(f"{name}: {len(series):,} questions")
    return series


def report(name: str, method: str, series: Sequence[dict], rewritten: Sequence[str]) -> None:
    figures = (*added_f1(series, rewritten, frozenset()), *added_f1(series, rewritten, STOPWORDS))
    line = "{:12}{:10} all words: pooled {:.3f}, mean {:.3f}; content words: pooled {:.3f}, mean {:.3f}"
    print(line.format(name, method, *figures), flush=True)


def compare_rewrites(name: str, series: Sequence[dict]) -> None:
    for strategy in STRATEGIES:
        rewritten = [
            resolve(one["question"], one["target"], [Turn(**turn) for turn in one["history"]], strategy)
            for one in series
        ]
        report(name, strategy, series, rewritten)


def unrelated_turns(data: Path, half: str) -> Iterator[tuple[str, str, list[Turn]]]:
    """A set's name, a question of it, and the turns before: chains in which no neighbours are from the same set."""
    chance = random.Random(0)
    sets = {
        name: [one for one in real_questions(data, name) if crc32(one["question"].encode()) % 2 == (half == "scored")]
        for name in REAL_SETS
    }
    for _ in range(CHAINS):
        name, history = "", list[Turn]()
        for _ in range(CHAIN_LENGTH + 1):
            name = chance.choice([other for other in sets if other != name])
            record = chance.choice(sets[name])
            if history:
                yield name, record["question"], history
            history = [*history, Turn(record["question"], next(iter(record["answers"]), None))]


def compare_answers(data: Path, project: Project) -> None:
    """A question that names its article has the name replaced by a pronoun; another is asked under some other topic."""
    titles = {article["id"]: article["title"].replace("_", " ") for article in records(data / "qa/wiki-dev.jsonl")}
    questions, chance = records(data / "qa/wiki-tune-questions.jsonl"), random.Random(0)
    chance.shuffle(questions)
    kinds: dict[str, list[tuple[str, str, list[str]]]] = {"pronoun": [], "no mention": [], "new subject": []}
    for record in questions:
        question, title = record["question"], titles[record["document"]]
        mention = re.search(rf"(?:[Tt]he )?\b{re.escape(title)}('s)?(?= (?:[a-z]+ed|have|do)\b|\?|(?<='s))", question)
        if mention and chance.random() < 0.5:
            pronoun = ("their" if mention[1] else "they") if title.endswith("s") else "its" if mention[1] else "it"
            kinds["pronoun"].append((question.replace(mention[0], pronoun), title, record["answers"]))
        elif title in question:
            kinds["new subject"].append(
                (question, chance.choice(sorted({*titles.values()} - {title})), record["answers"])
            )
        elif set(normal_words(title)).isdisjoint(normal_words(question)):
            kinds["no mention"].append((question, title, record["answers"]))

    def plain(text: str) -> list[str]:
        return [word for word in normal_words(text) if word not in ("a", "an", "the")]

    ask = cache(lambda question: project.ask(question).answers)
    for strategy in None, *STRATEGIES:
        shares = []
        for kind, asked in kinds.items():
            right = []
            for question, target, gold in asked[:EACH_KIND]:
                found = ask(resolve(question, target, (), strategy) if strategy else question)
                right.append(bool(found) and plain(found[0].text) in map(plain, gold))
            shares.append(f"{kind} {sum(right)}/{len(right)}")
        print(f"{strategy or 'none':10}", ", ".join(shares), flush=True)


def rewrites(data: Path) -> None:
    for name in DEVELOPED_ON:
        compare_rewrites(name, scored_series(data, name))


def readings(data: Path) -> None:
    """CANARD is left out, since its dialogues never name the topic that they open under."""
    series = scored_series(data, "cast")
    both = [readings_of(one["question"], None, [Turn(**turn) for turn in one["history"]]) for one in series]
    report("cast", "sure", series, [sure for sure, _ in both])
    report("cast", "possible", series, [possible or sure for sure, possible in both])


def unrelated(data: Path, half: str) -> None:
    left: dict[str, list[tuple[bool, bool]]] = {name: [] for name in (*REAL_SETS, "all")}
    for name, question, history in unrelated_turns(data, half):
        sure, possible = readings_of(question, None, history)
        for group in name, "all":
            left[group].append((sure == question, (possible or sure) == question))
    for name, pairs in left.items():
        sure_share, possible_share = np.mean(pairs, axis=0)
        print(
            f"{name:15}{len(pairs):6,} questions; left as typed: sure {sure_share:.3f}, possible {possible_share:.3f}"
        )


def answers(data: Path, work: Path) -> None:
    with annotated(data, work) as project:
        compare_answers(data, project)


if __name__ == "__main__":
    main(__doc__, rewrites, readings, unrelated, answers)
