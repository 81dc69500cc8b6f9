"""More training questions: model-labelled ones in `questions_labels/`, and variants of any labelled question."""

import csv
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from askwell.language.text.words import STOPWORDS
from askwell.questions.analysis import Correction
from askwell.questions.syntax.head_word import AUXILIARIES, WH_WORDS
from askwell.spans import Span
from training.questions_data import Labels, records

FOLDER = Path(__file__).parent / "questions_labels"
LEAD_INS = "can you tell me", "do you know", "hey", "ok so", "and", "quick question", "please tell me", "i wonder"
Parts = tuple[str, str, str]
"""A question before, in and after its informer."""


def label_lines(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8").splitlines() if line and not line.startswith("# ")]


def _labelled(parts: Sequence[str], answer_type: str | None) -> tuple[str, Correction]:
    return "".join(parts), Correction(Span(len(parts[0]), len(parts[0]) + len(parts[1])), answer_type)


def _parts(question: str, label: Correction) -> Parts:
    assert label.informer
    return question[: label.informer.start], label.informer.of(question), question[label.informer.end :]


def under_headings(path: Path) -> Iterator[tuple[str, str]]:
    """Each line, after the heading that it stands under."""
    heading = ""
    for line in label_lines(path):
        if line.startswith("## "):
            heading = line[3:]
        else:
            yield heading, line


def written(path: Path = FOLDER / "written.txt") -> Labels:
    return [_labelled(re.split(r"[][]", line), answer_type) for answer_type, line in under_headings(path)]


def more_wiki_questions(data: Path) -> Labels:
    """Questions of wiki-train, mostly of the harder "what" forms. None of them is in wiki-labelled."""
    questions = {record["id"]: record["question"] for record in records(data / "qa/wiki-train-questions.jsonl.gz")}
    return [
        (questions[row["id"]], Correction(Span(int(row["start"]), int(row["end"])), row["answer_type"]))
        for row in csv.DictReader(label_lines(FOLDER / "wiki.tsv"), delimiter="\t")
    ]


def with_other_nouns(labels: Labels, random_seed: int) -> Labels:
    """Each listed noun, in the place of the informer of a "what" or "which" question of its type."""
    chance, found = random.Random(random_seed), []
    split = [(_parts(question, label), label.answer_type) for question, label in labels]
    for answer_type, _, nouns in (line.partition(": ") for line in label_lines(FOLDER / "nouns.txt")):
        frames = [
            parts
            for parts, other in split
            if other == answer_type and re.search(r"\b(what|which|this) $", parts[0].lower()) and parts[1][-1] != "s"
        ]
        for noun in nouns.split(", "):
            for before, _, after in chance.sample(frames, min(1, len(frames))):
                found.append(_labelled((before, noun, after), answer_type))
    return found


def plain(text: str) -> str:
    """In lower case and without punctuation, but for what stands inside words."""
    return re.sub(r"[^\w\s'-]|(?<!\w)['-]+(?!s\b)|-(?!\w)", "", text.lower())


def in_plain(question: str, label: Correction) -> tuple[str, Correction]:
    before, informer, after = _parts(question, label)
    whole = plain(f"{before}QQQ{after}".replace("qqq", ""))
    before, _, after = " ".join(whole.split()).partition("qqq")
    return _labelled((before, plain(informer), after), label.answer_type)


def as_keywords(question: str, label: Correction, chance: random.Random) -> tuple[str, Correction] | None:
    """ "What is the capital of Peru?" becomes "peru capital" or "capital of peru"."""
    before, informer, after = _parts(*in_plain(question, label))
    if not re.match(r"(what|who|which)( is| was|'s| are| were) ", before) or len(question.split()) > 10:
        return None
    lead, rest = (
        [word for word in part.replace("'s", "").split() if word not in STOPWORDS] for part in (before, after)
    )
    if not lead + rest or (not after and "'s " not in before[6:]):
        return None
    if after.startswith(" of ") and chance.random() < 0.6:
        lead, rest = rest + lead, []
    tail = after if rest and chance.random() < 0.5 else "".join(f" {word}" for word in rest)
    return _labelled(("".join(f"{word} " for word in lead), informer, tail), label.answer_type)


def as_statement(question: str, label: Correction) -> tuple[str, Correction] | None:
    """ "Which city hosted the games?" becomes "This city hosted the games."."""
    before, informer, after = _parts(question, label)
    verb = re.match(r" (\w+ed|won|has|wrote|made|became|boasts) ", after)
    if not verb or not re.match(r"(What|Which) ", before) or AUXILIARIES & set(before.split()):
        return None
    return _labelled(("This " + before.partition(" ")[2], informer, after.rstrip("?") + "."), label.answer_type)


def mistyped(question: str, label: Correction, chance: random.Random) -> tuple[str, Correction]:
    """With a letter dropped, doubled or swapped in the informer or in the first word."""
    parts = list(_parts(question, label))
    index = chance.choice([0, 1]) if parts[0].partition(" ")[0].lower() in WH_WORDS else 1
    text = parts[index]
    length = len(text.partition(" ")[0])
    if length >= 4:
        at = chance.randrange(1, length - 1)
        slips = ["" + text[at + 1], text[at] * 2 + text[at + 1], text[at + 1] + text[at]]
        parts[index] = text[:at] + chance.choice(slips) + text[at + 2 :]
    return _labelled(parts, label.answer_type)


def with_lead_in(question: str, label: Correction, chance: random.Random) -> tuple[str, Correction]:
    before, informer, after = _parts(*in_plain(question, label))
    return _labelled((chance.choice(LEAD_INS) + " " + before, informer, after), label.answer_type)


def variants(question: str, label: Correction) -> Labels:
    """Some of the ways in which a person might have typed the question. The same question gives the same ones."""
    chance = random.Random(question)
    found = [
        in_plain(question, label) if chance.random() < 0.15 else None,
        as_keywords(question, label, chance) if chance.random() < 0.7 else None,
        as_statement(question, label) if chance.random() < 0.3 else None,
        mistyped(question, label, chance) if chance.random() < 0.04 else None,
        with_lead_in(question, label, chance) if chance.random() < 0.02 else None,
    ]
    return [variant for variant in found if variant and variant[0] != question]
