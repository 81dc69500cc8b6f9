"""What the ranker is told. A query is a handful of *parts*, each a list of named features that many queries share.

A name that begins with `CROSSED` pairs two things, and has one weight. The others also feed the hidden layers.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from askwell.answers.tables.columns import Column
from askwell.answers.tables.parsing.links import Links, Match, header_stems, union
from askwell.answers.tables.parsing.wording import CUES, Constant, first_of, gap, places_in

CROSSED = "×"
IMPLIED = 0.42
_NEAR = 0.25, 0.35, 0.45, 0.55, 0.7
_GRADING = ("most", "least", "more", "less", "best", "worst", "first", "last", "old", "young", "graded", "common")


def step(value: float, *bounds: float) -> int:
    """How many of the bounds a value is above."""
    return bisect_left(bounds, value)


def prefixed(role: str, features: Sequence[str]) -> list[str]:
    return [f"{CROSSED}{role}:{name[1:]}" if name[0] == CROSSED else f"{role}:{name}" for name in features]


class Describer:
    def __init__(self, links: Links, upright: Links, context: frozenset[str]) -> None:
        """`context` has the stems of what stands around the table: its caption, headings and document's name."""
        self.links, self.upright, self.wording, self.frame = links, upright, links.wording, links.frame
        wording = self.wording
        self.context = union(mask for word, mask in wording.places.items() if word in context)
        self.cue_words = union(wording.cues.values())
        self.figures = union(one.mask for one in (*wording.numbers, *wording.periods))
        self.linked = upright.header_words | upright.value_words | links.value_words
        self.stray = wording.content & ~(self.linked | self.context)
        """The words that neither the table nor its surroundings have."""
        self.kind = wording.analysis.answer_type
        asking = [at for at, word in enumerate(wording.words) if word.tag[:1] == "W"]
        self.asking = asking[0] if asking else 0
        self.opening = wording.at(self.asking)
        self.opening += f" {wording.at(self.asking + 1)}" * (self.opening == "how")
        self._columns: dict[Column, list[str]] = {}

    @cached_property
    def implied(self) -> dict[Column, int]:
        """The stray words that are nearest in meaning to each column, as "earns" is to "Salary"."""
        found: dict[Column, int] = {}
        for place in places_in(self.stray & ~self.figures) if not self.frame.turned else ():
            near = {column: own[0, place] for column, own in self.links.likeness.items()}
            for column in (one for one in near if near[one] >= max(IMPLIED, max(near.values()) - 0.03)):
                found[column] = found.get(column, 0) | 1 << place
        return found

    def meant(self, column: Column) -> int:
        """The words that a query accounts for by using a column."""
        return self.links.named(column) | self.implied.get(column, 0)

    @cached_property
    def sought(self) -> list[str]:
        """The kinds of the columns that the informer, or the word after "how many", names."""
        wording = self.wording
        mask = wording.places.get("mani", 0) << 1 or wording.informer
        columns = (one for one in self.frame.columns if self.meant(one) & mask)
        kinds = (
            f"{one.kind} {bool(self.links.named(one))} {len(one.texts) < len(self.frame.data_rows)}" for one in columns
        )
        return list(dict.fromkeys(kinds)) or ["context" if mask & self.context else "nothing"]

    @cached_property
    def tokens(self) -> list[str]:
        """The question, with a mark in place of each word that is the table's own."""

        def token(place: int, bit: int) -> str:
            word = self.wording.words[place]
            if word.text in CUES or not word.is_content:
                return word.text
            if bit & self.figures:
                return "<number>"
            is_header = bit & self.upright.header_words
            return "<header>" if is_header else "<value>" if bit & self.linked else word.forms[0]

        return [token(place, 1 << place) for place in range(len(self.wording.words))]

    def token(self, place: int) -> str:
        return self.tokens[place] if 0 <= place < len(self.tokens) else "|"

    @cached_property
    def free_cues(self) -> list[str]:
        """A word such as "total" is no sure hint where a header or a value has it too."""
        bounds = union(one.test_mask for one in (*self.wording.numbers, *self.wording.periods))
        taken = self.upright.header_words | self.upright.value_words
        return [
            cue + ("" if mask & ~taken & ~bounds or not mask else " in a bound" if mask & bounds else " in the table")
            for cue, mask in self.wording.cues.items()
        ]

    @cached_property
    def phrases(self) -> list[str]:
        """What may tell the shape of the query."""
        pairs = [f"{one} {other}" for one, other in zip(["|", *self.tokens], self.tokens, strict=False)]
        cues = [f"cue {cue}" for cue in self.free_cues]
        cues += [f"{self.opening} seeks {kind}" for kind in self.sought] + [f"seeks {kind}" for kind in self.sought]
        return list(dict.fromkeys([*self.tokens, *pairs, *cues, f"type {self.kind}", f"asks {self.opening}"]))

    @cached_property
    def grading(self) -> list[str]:
        """The words that put things in order, and their classes."""
        cues = [cue for cue in _GRADING if cue in self.wording.cues]
        return [*cues, *(self.wording.at(at) for at in places_in(self.grading_words))]

    @cached_property
    def grading_words(self) -> int:
        return union(self.wording.cues.get(cue, 0) for cue in _GRADING)

    def question(self) -> list[str]:
        wording, frame, informer = self.wording, self.upright.frame, self.wording.informer
        last = wording.words[informer.bit_length() - 1] if informer else None
        chances = dict(wording.analysis.form_probabilities)
        amounts = sum(column.kind == "number" for column in frame.columns) / len(frame.columns)
        return [
            *(f"has {phrase}" for phrase in self.phrases),
            f"class={self.kind.partition(':')[0]}",
            *(f"form {form}={step(chances.get(form, 0), 0.1, 0.5)}" for form in ("list", "passage", "yes-no")),
            f"informer={last and last.forms[0]}",
            f"informer tag={last and last.tag}",
            f"stray={step((self.stray & ~self.cue_words).bit_count(), 0, 1, 2, 4)}",
            f"length={step(len(wording.words), 4, 7, 10, 14, 20)}",
            f"amounts={step(amounts, 0, 0.3, 0.6)}",
            f"height={step(len(frame), 1, 3, 8)}",
        ]

    def unused(self, place: int) -> list[str]:
        """Of a word, for the queries that make no use of it."""
        word, bit, links = self.wording.words[place], 1 << place, self.upright
        if not word.is_content and not bit & self.cue_words:
            return [f"unused {word.text}"]
        flags = {
            "whole value": links.whole_values | self.links.whole_values,
            "value": links.value_words,
            "whole header": union(match.mask for match in links.headers.values() if match.share == 1),
            "header": links.header_words,
            "context": self.context,
            "period": union(one.mask for one in self.wording.periods),
            "figure": self.figures,
            "informer": self.wording.informer,
            "cue": self.cue_words,
        }
        states = [name for name, mask in flags.items() if mask & bit] or ["stray"]
        state, tag = "+".join(states), "name" if word.is_name else word.tag[:3]
        found = [*states, f"is {state}", f"{states[0]} {tag}", f"word {word.forms[0]}", *CUES.get(word.text, ())]
        found += [f"×{state}|{tag}", f"×{states[0]} after {self.token(place - 1)}"]
        found += [f"×{states[0]} before {self.token(place + 1)}"]
        if bit & self.stray & ~self.cue_words:
            name, values = np.max([near[:, place] for near in links.likeness.values()], axis=0).tolist()
            found += [f"like a name {step(name, *_NEAR)}", f"like values {step(values, *_NEAR)}"]
            found += [f"stray after {self.token(place - 1)}", f"stray beside {gap(bit, self.linked) == 1} {tag}"]
        return prefixed("unused", found)

    def match(self, match: Match, rivals: Sequence[Match]) -> list[str]:
        is_inside = any(one.mask != match.mask == one.mask & match.mask and one.share > 0.6 for one in rivals)
        is_beaten = any(one.mask & match.mask and one.strength > match.strength for one in rivals)
        return [
            f"share={step(match.share, 0.25, 0.49, 0.7, 0.99)}",
            f"run={min(match.run.bit_count(), 4)},{match.is_whole}",
            f"words={min((match.mask & self.wording.content).bit_count(), 5)}",
            f"inside another={is_inside},{is_beaten}",
            *["beside another word"]
            * bool(match.share < 1 and (match.run << 1 | match.run >> 1) & ~match.mask & self._wordy),
            *["loose"] * match.is_loose,
            *["lacks a number"] * match.lacks_a_number,
            *["only cues"] * (not match.mask & ~self.cue_words),
            *["only context"] * (not match.mask & ~self.context),
        ]

    @cached_property
    def _wordy(self) -> int:
        """Words that may be the rest of a name: "Liam Smith" is not Liam Okafor."""
        proper = sum(1 << at for at, word in enumerate(self.wording.words) if word.tag[:3] == "NNP" or word.is_name)
        return self.wording.content & (proper | self.links.value_words) & ~self.links.header_words

    def around(self, mask: int) -> list[str]:
        first, last = first_of(mask), mask.bit_length() - 1
        before = self.token(first - 1)
        return [
            f"after {before}",
            f"after {self.token(first - 2)} _",
            f"×after {self.token(first - 2)} {before}",
            f"before {self.token(last + 1)}",
            f"is informer={bool(mask & self.wording.informer)}",
            f"from the asking word={step(first - self.asking, -1, 1, 2, 3, 5)}",
        ]

    def is_rank(self, column: Column) -> bool:
        """Whether it counts the rows, so that its least is the best."""
        numbers = column.numbers[:3].tolist()
        return numbers[0] == 1 and numbers == sorted(numbers)

    def unit(self, column: Column, number: Constant) -> str:
        is_money = self.wording.text[: number.span.start].endswith(("$", "€", "£"))
        return f"units={is_money},{bool(column.unit)},{bool(number.unit)},{bool(column.time_unit)}"

    def column(self, column: Column) -> list[str]:
        if column not in self._columns:
            self._columns[column] = list(self._column(column))
        return self._columns[column]

    def _column(self, column: Column) -> Iterator[str]:
        links, frame = self.links, self.frame
        yield from (f"kind={column.kind}", f"role={column.role}", f"is label={column is frame.label}")
        yield f"variety={step(len(column.texts) / len(frame), 0.3, 0.6, 0.9, 0.99)},{len(column.texts) == 1}"
        yield from (f"header {word}" for word in header_stems(column)[:3] if not frame.turned)
        if match := links.headers.get(column):
            yield from self.match(match, list(links.headers.values()))
            yield from self.around(match.run)
            yield f"also a value={not match.mask & ~links.value_words}"
        else:
            yield from ("unnamed", f"implied={column in self.implied}")
            yield from self.around(self.implied[column]) if column in self.implied else ()
        if column in links.likeness and not frame.turned:
            yield f"place={min(column.place, 3)}"
            yield f"unit={column.unit in ('$', '€', '£') or (column.unit[:1] == '%' and '%')},{self.is_rank(column)}"
            for name, mask in (("stray", self.stray), ("informer", self.wording.informer)):
                own, values = links.nearness(column, mask)
                is_best = own >= self._nearest[name] > 0
                yield f"like {name}={step(own, *_NEAR)},{is_best}"
                yield f"holds {name}={step(values, 0.15, *_NEAR)}"

    @cached_property
    def _nearest(self) -> dict[str, float]:
        masks = {"stray": self.stray, "informer": self.wording.informer}
        return {
            name: max(self.links.nearness(one, mask)[0] for one in self.frame.columns) for name, mask in masks.items()
        }

    def target(self, column: Column, role: str) -> list[str]:
        """Of the column whose cells are shown, counted, added up or grouped by."""
        sought = [self.opening, self.kind, *(self.wording.at(at) for at in places_in(self.wording.informer)[-1:])]
        heads = [column.kind, *header_stems(column)[-2:]]
        crossed = [f"×{one}|{head}" for one in sought for head in heads]
        crossed += [f"×{self.wording.words[at].forms[0]}|{heads[-1]}" for at in places_in(self.stray)]
        return prefixed(role, [*self.column(column), *crossed, f"sought={self.opening}|{column.kind}"])

    def order(self, column: Column, direction: str) -> list[str]:
        """Of the column that rows are ranked by."""
        heads = ["", column.kind, f"rank {self.is_rank(column)}", *header_stems(column)[-2:]]
        found = [f"×{direction}|{cue}|{head}" for cue in self.grading for head in heads]
        found += [f"×{cue}|{head}" for cue in self.grading for head in heads[1:]]
        found += [f"from the cue={min(gap(self.meant(column), self.grading_words), 5)}", direction]
        if column in self.links.likeness:
            found.append(f"like the cue={step(self.links.nearness(column, self.grading_words)[0], *_NEAR)}")
        return prefixed("order", [*self.column(column), *found])

    def shape(self, *aspects: str) -> list[str]:
        """Of an operation, or of one step in choosing rows."""
        return [*(f"shape {one}" for one in aspects), *(f"×{aspects[0]}|{phrase}" for phrase in self.phrases)]
