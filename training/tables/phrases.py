"""Columns and conditions of an invented sheet, drawn at random and put in words. `[a|b]` is a choice of words."""

import re
from dataclasses import dataclass, replace
from random import Random

from askwell.answers.tables.quantities import quantity_of
from askwell.answers.tables.query import Condition
from training.tables.sheets import DATES, MEASURES, PLACES, Field, Sheet

_CHOICE = re.compile(r"\[([^][]*)\]")
_BOUNDS = {
    ">": "[over|above|more than|greater than|over|exceeding] {}",
    "<": "[under|below|less than|under] {}",
    ">=": "[at least {}|{} or more|no less than {}]",
    "<=": "[at most {}|{} or less|up to {}|no more than {}]",
}
_OPENINGS = "[can you tell me|tell me|I need to know|quick question:|please,|do you know|remind me,|ok so] "


@dataclass(frozen=True)
class Said:
    """Some conditions in words: those before the noun, the noun itself if they give it, and those after it."""

    conditions: tuple[Condition, ...] = ()
    before: str = ""
    noun: str = ""
    after: str = ""
    predicate: str = ""
    bare: str = ""
    """As a terse question has them."""

    def __add__(self, other: "Said") -> "Said":
        texts = (f"{getattr(self, name)} {getattr(other, name)}".strip() for name in list(vars(self))[1:])
        return Said(self.conditions + other.conditions, *texts)


class Phraser:
    def __init__(self, sheet: Sheet, random: Random) -> None:
        self.sheet, self.random, self.pick = sheet, random, random.choice
        self.fields, self.spoils = sheet.fields, ""
        self.noun = self.nouns = ""

    def of(self, *kinds: str) -> Field:
        return self.pick([one for one in self.fields if one.kind in kinds and not one.spec.get("key")])

    def category(self) -> Field:
        return self.of("category", "person", "company", *PLACES)

    @property
    def key(self) -> Field:
        keys = [one for one in self.sheet.fields if one.spec.get("key")]
        return keys[-1] if keys else self.pick([])

    def word(self, column: Field) -> str:
        own = column.name.lower().replace("_", " ").partition(" (")[0]
        return self.pick([own, *column.list("words")] if own not in ("no. of", "from", "to") else column.list("words"))

    def value(self, column: Field) -> str:
        return self.pick(
            column.absent
            if self.spoils == "value" and self.random.random() < 0.8
            else [one for one in column.cells if one]
        )

    def spoken(self, column: Field, value: str) -> str:
        """People are often known by one name, and firms without their trade."""
        words, others = value.split(), {one for one in column.cells if one != value}
        short = self.pick(words if column.kind == "person" else words[:1])
        is_clear = column.kind in ("person", "company") and not any(short in one.split() for one in others)
        return short if is_clear and self.random.random() < 0.4 else value

    def where(self, sizes: tuple[int, ...], *beside: Field) -> Said:
        said, used = Said(), {one.name for one in beside}
        for _ in range(self.pick(sizes)):
            one = self.random.choices([self.named, self.dated, self.bounded, self.marked], [10, 4, 3, 1])[0]()
            if (
                one.conditions[0].column not in used
                and not (said.noun and one.noun)
                and not (said.predicate and one.predicate)
            ):
                used.add(one.conditions[0].column)
                said += one
        return said

    def named(self, column: Field | None = None) -> Said:
        column = column or self.category()
        values, test, chance = [self.value(column)], "=", self.random.random()
        text, word = self.spoken(column, values[0]), self.word(column)
        if chance < 0.08:
            values.append(self.pick([one for one in column.cells if one and one != values[0]]))
            text += f" [and|or] {self.spoken(column, values[1])}"
        phrases = [
            *column.list("phrases") * 3,
            f"[with|where|for] {word} {{}}",
            f"where [the |]{word} is {{}}",
            f"[in|for] the {{}} {word}",
        ]
        phrase, condition = self.pick(phrases), Condition(column.name, test, tuple(values))
        if chance > 0.94:
            denied = (
                f"not {phrase.format(text)}"
                if phrase[0].isalpha() and phrase[:5] != "where"
                else f"that are not {text}"
            )
            return Said(
                (replace(condition, test="!="),),
                after=f"[{denied}|excluding {text}|other than {text}]",
                bare=f"excluding {text}",
            )
        if phrase == "@":
            return Said((condition,), noun=text.lower(), bare=text)
        if phrase == "<":
            return Said((condition,), before=text.lower() if column.kind == "category" else text, bare=text)
        if phrase[0] in "=~":
            predicate = f"are {text.lower()}" if phrase[0] == "=" else phrase[1:].format(text)
            return Said((condition,), predicate=predicate, bare=text)
        return Said((condition,), after=phrase.format(text), bare=text)

    def period(self, column: Field) -> str:
        day = self.pick(column.dates)
        if self.spoils == "value":
            day = day.replace(self.pick([2012, day.year, 2031]), self.random.randint(1, 12), 1)
        forms = (
            ["%Y"]
            if column.kind != "date"
            else [
                "%B",
                "%B",
                "%B %Y",
                "%b %Y",
                "%Y",
                f"Q{(day.month + 2) // 3}",
                f"Q{(day.month + 2) // 3} %Y",
                f"{day.day} %B %Y",
                f"%B {day.day}",
            ]
        )
        return day.strftime(self.pick(forms))

    def dated(self) -> Said:
        column = self.of(*DATES)
        text, verb = self.period(column), f"[{self.pick(column.list('verbs'))}|]"
        test, word = self.random.choices(
            [("=", "in"), (">", "after"), ("<", "before"), (">=", "since"), ("between", "")], [10, 2, 2, 1, 1]
        )[0]
        if test == "between":
            ends = tuple(
                day.strftime("%B %Y" if column.kind == "date" else "%Y")
                for day in sorted(self.random.sample(column.dates, 2))
            )
            words = "[between {0} and {1}|from {0} to {1}]".format(*ends)
            return Said((Condition(column.name, test, ends),), after=f"{verb} {words}", bare=words)
        word = "on" if word == "in" and re.search(r"\b\d\d?\b", text) else word
        return Said(
            (Condition(column.name, test, (text,)),),
            after=f"{verb} {word} {text}",
            bare=f"{word} {text}" if test != "=" else text,
        )

    def bounded(self) -> Said:
        column = self.of(*MEASURES)
        cells = [quantity_of(self.pick([one for one in column.cells if one])) for _ in range(2)]
        low, high = sorted(int(float(f"{one.amount:.{self.pick([1, 2])}g}")) for one in cells)
        number, test = high * (50 if self.spoils == "value" else 1), self.pick([">", ">", ">", "<", "<", ">=", "<="])
        value, word = (
            f"{int(cells[0].amount)} {cells[0].unit}s" if column.kind == "duration" else str(number),
            self.word(column),
        )
        text = value
        if column.kind in ("money", "price"):
            text = self.pick(
                [
                    text,
                    f"{number:,}",
                    f"{cells[0].unit or '$'}{number:,}",
                    f"{number // 1000}k" if number % 1000 == 0 < number else text,
                ]
            )
        bound, condition = _BOUNDS[test].replace("{}", text), Condition(column.name, test, (value,))
        if self.random.random() < 0.12 and low < high and column.kind != "duration":
            bound, condition = f"between {low} and {high}", Condition(column.name, "between", (str(low), str(high)))
        if (verbs := column.list("verbs")) and self.random.random() < 0.35:
            return Said((condition,), predicate=f"{self.pick(verbs).removesuffix('s')} {bound}", bare=f"{word} {bound}")
        is_plain = column.kind in ("money", "price") and self.is_only(column) and self.random.random() < 0.6
        after = (
            f"[with|that have] {bound} {word}" if column.kind == "count" else f"[with|with a|where the] {word} {bound}"
        )
        return Said((condition,), after=bound if is_plain else after, bare=bound if is_plain else f"{word} {bound}")

    def marked(self) -> Said:
        column = self.pick(
            [one for one in self.fields if one.kind == "flag" or ("" in one.cells and one.kind != "note")]
        )
        word, is_so = self.word(column), self.random.random() < 0.5
        if column.kind != "flag":
            words = f"[with a|that have a] {word}" if is_so else f"[with no|without a|missing a|that have no] {word}"
            return Said((Condition(column.name, "filled" if is_so else "empty"),), after=words, bare=words)
        value = self.pick([one for one in column.cells if one and (one[0] in "YT") == is_so])
        words = f"[are|were|have] {'' if is_so else 'not '}{word}"
        return Said((Condition(column.name, "=", (value,)),), predicate=words, bare=f"{'' if is_so else 'not '}{word}")

    def is_only(self, column: Field) -> bool:
        return [one for one in self.sheet.fields if one.kind in ("money", "price")] == [column]

    def rows(self, said: Said, *, one: bool = False, that: str = "that ") -> str:
        noun = said.noun + "s" * (not one) if said.noun else self.noun if one else self.nouns
        return f"{said.before} {noun} {said.after} {said.predicate and that + said.predicate}"

    def scope(self, said: Said) -> str:
        """The conditions as the end of a question about an amount."""
        return (
            f"[for|of|on|across] [the |all |]{self.rows(said)}"
            if said.before or said.noun or said.predicate or self.random.random() < 0.25
            else said.after
        )


def typed(text: str, random: Random) -> str:
    """With one of each `[a|b]` chosen, and in one of the ways that people type."""
    text = _OPENINGS * (random.random() < 0.05) + text
    while _CHOICE.search(text):
        text = _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), text)
    words = text.split()
    if random.random() < 0.04 and (long := [at for at, word in enumerate(words) if len(word) > 6 and word.islower()]):
        at = random.choice(long)
        words[at] = words[at][:4] + words[at][5:]
    text, style = " ".join(words), random.random()
    return text.lower() + "?" * (style < 0.1) if style < 0.45 else text[0].upper() + text[1:] + "?" * (style < 0.92)
