"""What the list of answers shows for each outcome: which cards lead, under what heading, and which follow."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from askwell.answers import Answer, Answers, Evidence
from askwell.wording import counted
from askwell_desktop.ask.cards import Look, Response

PROBABLE = "This passage probably answers it"
SO_FAR = "The likeliest passage so far"
LIKELIEST = "The likeliest query"
Entry = tuple[Response, Look]


@dataclass(frozen=True)
class Outcome:
    title: str
    leading: Sequence[Entry]
    others: Sequence[Entry] = ()
    others_title: str = "Other candidates"
    warning: str = ""

    @classmethod
    def of(cls, found: Answers) -> "Outcome":
        if not found.answered:
            nearest = [(Response((passage,)), Look("passage", marks=False)) for passage in found.nearest]
            if work := found.computation:
                query = Response((), computation=work), Look("line", "Your query" if work.is_corrected else LIKELIEST)
                return cls("No answer from the table", [query, *nearest], _rest(found, ()), "Long shots")
            return cls("Nothing found", nearest, _rest(found, ()), "Long shots")
        first = found.answers[0]
        if found.form == "comparison":
            return _comparison(found)
        if found.items:
            items = [(Response.of(item), Look()) for item in found.items]
            return cls(f"A list of {counted(len(items), 'item')}", items, _rest(found, found.items))
        if found.superseded and first.text not in (old.text for old in found.superseded):
            pair = [(Response.of(first), Look("side", "Newer"))]
            pair += [(Response.of(old), Look("side", "Older, overruled", rates=False)) for old in found.superseded]
            return cls("Answer, which has changed", pair, _rest(found, (first, *found.superseded)))
        rivals = [answer for answer in found.answers if answer.conflicts and answer.verdict is not False]
        if len(rivals) > 1 and not first.verdict:
            sides = [(Response.of(rival), Look("side")) for rival in rivals]
            return cls("Answers", sides, _rest(found, rivals), warning="Your documents disagree")
        if found.form == "passage" and first.evidence:
            return _passage(found)
        return cls("Answer", [(Response.of(first), Look("lead"))], _rest(found, [first]))

    @classmethod
    def so_far(cls, passage: Evidence) -> "Outcome":
        return cls("Still reading…", [(Response((passage,)), Look("passage", SO_FAR, marks=False))])


def _passage(found: Answers) -> Outcome:
    first = found.answers[0]
    if found.analysis.form != "passage" and not first.verdict:
        look = Look("passage", PROBABLE, "warning")
        if Response.of(first).is_yes_or_no:  # A tick on the passage would confirm a word that it does not show.
            return Outcome("Passage", [(Response(first.evidence), look)], _rest(found, ()), "Does it say yes or no?")
        return Outcome("Passage", [(Response.of(first), look)], _rest(found, [first]))
    shown, others = list(first.evidence[:1]), []
    for answer in found.answers[1:]:
        is_new = any(
            not any(passage.holds(one.document, one.start) for passage in shown) for one in answer.evidence[:1]
        )
        if is_new or answer.verdict is not None:
            shown += answer.evidence[:1]
            others.append((Response.of(answer), Look("excerpt")))
    return Outcome("Answer", [(Response.of(first), Look("passage"))], others, "Other passages")


def _comparison(found: Answers) -> Outcome:
    sides = [(step.question, step.answer) for step in found.steps if step.answer]
    given = [answer for _, answer in sides]
    confirmed = [one for one in found.answers if one.verdict and one.text not in (side.text for side in given)]
    leading = [(Response.of(answer), Look()) for answer in confirmed]
    leading += [(Response.of(answer), Look("side", name)) for name, answer in sides]
    return Outcome("Comparison", leading, _rest(found, [*confirmed, *given]))


def _rest(found: Answers, shown: Iterable[Answer]) -> list[Entry]:
    texts = {answer.text for answer in shown}
    older = [old for old in found.superseded if old.text not in (one.text for one in found.answers)]
    return [(Response.of(answer), Look()) for answer in (*older, *found.answers) if answer.text not in texts]
