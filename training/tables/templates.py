"""Questions about invented sheets, from templates. Each comes with its query, or with none if it has no answer."""

from collections.abc import Callable
from dataclasses import replace

from askwell.answers.tables.columns import stems_of
from askwell.answers.tables.parsing.wording import CUES
from askwell.answers.tables.quantities import MONTH_NAMES
from askwell.answers.tables.query import Condition, TableQuery
from askwell.language.text.words import STOPWORDS, stem
from training.tables.phrases import Phraser, typed
from training.tables.sheets import DATES, KINDS, MEASURES, PLACES, Field, invent

Asked = tuple[str, TableQuery | None]
_COMMON = frozenset(map(stem, (*STOPWORDS, *CUES, *MONTH_NAMES)))
_PROSE = (
    "[what is|what's|where is] the [policy|procedure|process|rule|deadline|form] for [new |cancelled |late |]{nouns}",
    "how [do I|can I|should we] [add|cancel|approve|submit|return|change|report|request] a {noun}",
    "why [was|is] {key} [late|so high|cancelled|missing|changed|rejected]",
    "who [approves|signs off|can authorise|is responsible for|audits|should I ask about] {nouns}",
    "what [happens|should I do] if a {noun} is [late|lost|wrong|refused|damaged]",
    "what is the [maximum|minimum] {word} [allowed|permitted|I can claim|we accept|without approval]",
    "how [long|many days] do I have to [submit|dispute|cancel|appeal|report] a {noun}",
    "what does {word} [mean|include|cover]",
    "how is the {word} [calculated|decided|set|checked]",
    "what [will|should] the {word} be [next year|in future|after the merger]",
    "what is the [colour|postcode|password|licence number|middle name|nationality|carbon footprint] of {key}",
    "[average|total|highest] [profit|discount|commission|bonus|height|margin|refund|interest|noise level]",
    "how many {nouns} [were refunded|are insured|were stolen|got a complaint|have a discount|were audited]",
)


class Asker(Phraser):
    def ask(self) -> Asked:
        """Raises `IndexError` if the sheet lacks the columns for the question that was drawn."""
        kinds: dict[Callable[[], Asked], float] = {
            self.lookup: 16, self.listing: 9, self.count: 14, self.distinct: 3, self.total: 15, self.average: 7,
            self.extreme: 4, self.best_row: 11, self.by_date: 5, self.best_group: 10, self.each: 4, self.top: 2,
            self.either: 2, self.compared: 6, self.prose: 5, self.foreign: 9,
        }  # fmt: skip
        # A question is spoiled by a value that no row has, or by a column that the sheet lacks.
        self.spoils = self.random.choices(["", "value", "column"], [80, 13, 7])[0]
        self.fields = self.sheet.fields + self.sheet.dropped * 2 * (self.spoils == "column")
        singular, _, plural = self.pick(self.sheet.nouns).partition("/")
        self.noun, self.nouns = singular, plural or f"{singular}s"
        text, query = self.random.choices(list(kinds), list(kinds.values()))[0]()
        return typed(text, self.random), query

    def lookup(self) -> Asked:
        key = self.pick([one for one in self.sheet.fields if one.spec.get("key")])
        column = self.pick([one for one in self.fields if one is not key and one.kind not in ("note", "flag")])
        value, word = self.value(key), self.word(column)
        name = self.spoken(key, value) if key.kind != "id" else f"[{self.noun} |]{value}"
        forms = [
            f"what [is|was] the {word} [of|for] {name}",
            f"[what is|what's|] {name}'s {word}",
            f"[{name} {word}|{word} [of |for |]{name}]",
        ]
        verbs = "|".join(column.list("verbs"))
        if column.kind in DATES:
            forms += [f"when [was|is] {name} [{verbs}]"] * 3
        elif column.kind == "person":
            forms += [f"who is the {word} [of|for|on] {name}"] * 2
        elif column.kind in ("money", "price"):
            forms += [f"how much [is|was] {name}"] * self.is_only(column) + [
                f"how much does {name} {verb.removesuffix('s')}" for verb in column.list("verbs")
            ]
        elif column.kind in MEASURES:
            forms += [
                f"how many {word} [does {name} have|for {name}]"
                if word[-1] == "s"
                else f"how [long|long] is {name}"
                if "longest" in column.spec.get("extremes", "")
                else f"how old is {name}"
                if word == "age"
                else forms[0]
            ] * 2
        else:
            forms += [
                f"[which|what] {word} is {name} [in|with|]",
                *[f"where is {name} [based|]"] * (column.kind in PLACES),
            ]
        return self.pick(forms), TableQuery("show", column.name, (Condition(key.name, "=", (value,)),))

    def listing(self) -> Asked:
        said = self.where((1, 1, 1, 2))
        has_key = any(one.spec.get("key") for one in self.sheet.fields)
        if not has_key or self.random.random() < 0.25:
            column = self.pick([self.category(), self.category(), self.of(*DATES)])
            said, word = self.where((1, 1, 2), column), self.word(column)
            text = (
                f"when [was|were] the {self.rows(said)}"
                if column.kind in DATES
                else f"[which {word}s have|what is the {word} of the|list the {word}s of] {self.rows(said)}"
            )
            return text, TableQuery("show", column.name, said.conditions)
        forms = [
            f"[which|what] {self.rows(said, that='')}",
            f"[list|show me|show|give me|find] [the |all |all the |]{self.rows(said)}",
        ]
        if self.key.kind == "person":
            forms += [
                f"who is [the|our|a] {self.rows(said, one=True)}"
                if said.noun
                else f"who {said.predicate or 'is'} {said.before} {said.after}"
            ] * 2
        return self.pick(forms), TableQuery("show", self.key.name, said.conditions)

    def count(self) -> Asked:
        said = self.where((0, 1, 1, 1, 1, 2, 2, 3))
        rows, ending = (
            self.rows(said, that=""),
            "" if said.predicate else "[are there|do we have|were there|do I have|in total|||]",
        )
        forms = [f"how many {rows} {ending}"] * 3 + [
            f"[number of|count|count of|what is the number of|total number of] {self.rows(said)}"
        ]
        forms += (
            [f"how many {self.rows(replace(said, after=''), that='')} [are|were|did we have] {said.after}"]
            * bool(said.after)
            * 2
        )
        return self.pick(forms), TableQuery("count", "", said.conditions)

    def distinct(self) -> Asked:
        column = self.category()
        said, word = self.where((0, 0, 1), column), self.word(column)
        if self.random.random() < 0.3:
            return (
                (
                    f"[what|which] {word}s [are there|do we have|are listed|appear] "
                    f"{(said.conditions and self.scope(said)) or ''}"
                ),
                TableQuery("show", column.name, said.conditions),
            )
        text = (
            f"[how many|how many|number of] [different |distinct |unique ||]{word}s [are there|do we "
            f"have|] {(said.conditions and self.scope(said)) or ''}"
        )
        return text, TableQuery("distinct", column.name, said.conditions)

    def total(self) -> Asked:
        column = self.of("money", "money", "count")
        said = self.where((0, 1, 1, 1, 1, 2, 2))
        word, scope = self.word(column), self.scope(said)
        forms = [
            f"[what is|what's|what was|] [the|our|my|] [total|total|combined|overall] {word} {scope}",
            f"[sum of|add up the|sum] {word} {scope}",
        ]
        forms += [
            f"[total {word} {said.bare}|{said.bare} {word} total|{said.bare} total {word}]",
            f"[what [is|was] [the|our] |]{word} {scope}",
        ]
        forms += [f"[total {scope}|{said.bare} total|what do the {self.rows(said)} [add up|come] to]"] * self.is_only(
            column
        )
        how = (
            "how much"
            if column.kind == "money"
            else f"how {'many' if word[-1] == 's' or word == 'people' else 'much'} {word}"
        )
        forms += [f"{how} {asks} {scope} [in total|altogether||||]" for asks in column.list("asks")] * 2
        if (verbs := column.list("verbs")) and self.random.random() < 0.25:
            who, said = self.named(party := self.of("person", "company")), self.where((0, 0, 1), party)
            if who.conditions[0].test == "=":
                text = (
                    f"{how} [has|did] {who.bare} {self.pick(verbs).removesuffix('s')} "
                    f"{(said.conditions and self.scope(said)) or ''} [in total||]"
                )
                return text, TableQuery("sum", column.name, who.conditions + said.conditions)
        return self.pick(forms), TableQuery("sum", column.name, said.conditions)

    def average(self) -> Asked:
        column, said = self.of(*MEASURES), self.where((0, 0, 1, 1, 1, 2))
        word, scope = self.word(column), self.scope(said)
        if self.random.random() < 0.12:
            return f"[what is the |]median {word} {scope}", TableQuery("median", column.name, said.conditions)
        forms = [
            f"[what is|what's|what was|] [the|our|] [average|average|mean|typical] {word} {scope}",
            f"[avg|average] {word} {said.bare}",
        ]
        forms += [
            f"[what is the |]average {word} [per|of a|of an] {self.rows(said, one=True)}",
            f"how much [is the {word} |{word} ]on average {scope}",
        ]
        forms += [f"[what is the |]average {self.rows(said, one=True)}"] * self.is_only(column)
        return self.pick(forms), TableQuery("average", column.name, said.conditions)

    def extreme(self) -> Asked:
        column, said, is_low = self.of(*MEASURES), self.where((0, 0, 1)), self.random.random() < 0.4
        adjective = "[lowest|smallest|minimum|min]" if is_low else "[highest|largest|biggest|maximum|max|top]"
        text = f"[what is the|what was the|what's our|] {adjective} {self.word(column)} {self.scope(said)}"
        return text, TableQuery("min" if is_low else "max", column.name, said.conditions)

    def best_row(self) -> Asked:
        column, is_low = self.of(*MEASURES), self.random.random() < 0.4
        said, word = self.where((0, 0, 0, 1, 1), column), self.word(column)
        nth = self.random.choices([("", ()), ("second ", ("2",)), ("third ", ("3",))], [20, 2, 1])[0]
        conditions = *said.conditions, Condition(column.name, "smallest" if is_low else "largest", nth[1])
        most, rows = (
            nth[0] + ("[lowest|smallest|least]" if is_low else "[highest|largest|most|biggest]"),
            self.rows(said, one=True),
        )
        adjectives = [nth[0] + pair.split("/")[is_low] for pair in column.list("extremes")]
        if self.random.random() < 0.3:
            other = self.pick([one for one in self.fields if one is not column and one.kind not in ("note", "flag")])
            best = self.pick([f"{rows} with the {most} {word}", *(f"{one} {rows}" for one in adjectives * 2)])
            opening = (
                "when was"
                if other.kind in DATES
                else f"[what is|what was] the {self.word(other)} of"
                if other.kind != "person"
                else f"who [is|was] the {self.word(other)} [of|for]"
            )
            return f"{opening} [the|our|my] {best}", TableQuery("show", other.name, conditions)
        which = f"[which|what] {rows}" if self.key.kind != "person" or said.conditions else f"[who|who|which {rows}]"
        forms = [f"{which} [has|had] the {most} {word}", f"{rows} with [the |]{most} {word}"]
        forms += [
            form
            for one in adjectives
            for form in (f"{which} is [the |]{one}", f"[what is the|which is our|] {one} {rows}")
        ]
        grade = (
            ("shortest" if is_low else "longest")
            if column.kind in ("duration", "minutes")
            else "least"
            if is_low
            else "most"
        )
        forms += [f"{which} {verb} [the |]{nth[0]}{grade}" for verb in column.list("verbs")]
        return self.pick(forms), TableQuery("show", self.key.name, conditions)

    def by_date(self) -> Asked:
        column, is_early = self.of(*DATES), self.random.random() < 0.45
        said = self.where((0, 0, 1, 1), column)
        rows, verb = self.rows(said, one=True), self.pick(column.list("verbs"))
        adjective = "[first|earliest]" if is_early else "[last|latest|most recent]"
        conditions = *said.conditions, Condition(column.name, "smallest" if is_early else "largest")
        if (chance := self.random.random()) < 0.3:
            return f"when [was|is] [the|our|my] {adjective} {rows} [{verb}|]", TableQuery(
                "show", column.name, conditions
            )
        if chance < 0.45:
            other = self.of("money", "count", "category", "person")
            return f"[what was the |]{self.word(other)} of [the|our|my] {adjective} {rows}", TableQuery(
                "show", other.name, conditions
            )
        forms = [
            (
                f"[which|what] {rows} [was|is] {verb} "
                f"{'[first|earliest|soonest]' if is_early else '[last|most recently|latest]'}"
            ),
            f"[what is the|which was the|] {adjective} {rows} [{verb}|]",
        ]
        forms += [
            f"[{'who' if self.key.kind == 'person' else 'which'} is the|] {pair.split('/')[is_early]} {rows}"
            for pair in column.list("extremes")
        ] * 2
        return self.pick(forms), TableQuery("show", self.key.name, conditions)

    def grouping(self) -> tuple[Field, str, str]:
        """A column, its name in a query, and its word."""
        if self.random.random() < 0.22:
            column, period = self.of("date"), self.pick(["month", "month", "year", "quarter"])
            return column, f"{period.capitalize()} of {column.name}", period
        return (column := self.category()), column.name, self.word(column)

    def best_group(self) -> Asked:
        (by, name, word), is_low = self.grouping(), self.random.random() < 0.25
        said, keep, chance = self.where((0, 0, 0, 1), by), "least" if is_low else "most", self.random.random()
        which = f"[who|which {word}]" if by.kind == "person" else f"[which|what] {word}"
        if chance < 0.4:
            most = "[fewest|least|lowest number of]" if is_low else "[most|most|highest number of]"
            forms = [f"{which} [has|had|got] the {most} {self.rows(said)}"] * 3 + [
                f"{word} with [the |]{most} {self.rows(said)}"
            ]
            forms += [f"[what is the |]{keep} [common|frequent] {word} {(said.conditions and self.scope(said)) or ''}"]
            return self.pick(forms), TableQuery("count", "", said.conditions, name, keep)
        column, most = (
            self.of(*(MEASURES if chance > 0.85 else ("money", "count"))),
            "[lowest|least|smallest]" if is_low else "[highest|most|biggest]",
        )
        amount, scope = self.word(column), (said.conditions and self.scope(said)) or ""
        if chance > 0.85:
            return f"{which} has the {most} [average {amount}|{amount} on average] {scope}", TableQuery(
                "average", column.name, said.conditions, name, keep
            )
        forms = [
            f"{which} [has|had] the {most} [total ||]{amount} {scope}",
            f"{'[worst|bottom]' if is_low else '[top|best|biggest]'} {word} by {amount} {scope}",
        ]
        forms += [f"{which} {verb} [the |]{keep} {scope} [in total|overall||]" for verb in column.list("verbs")]
        forms += [
            f"[in |on |for |]{which} {asks} the {keep} {amount * (column.kind == 'count')} {scope}"
            for asks in column.list("asks")
        ]
        return self.pick(forms), TableQuery("sum", column.name, said.conditions, name, keep)

    def each(self) -> Asked:
        by, name, word = self.grouping()
        said, per = self.where((0, 0, 0, 1), by), f"[per|by|for each|in each|broken down by] {word}"
        if (chance := self.random.random()) < 0.35:
            return f"[how many|number of|count|] {self.rows(said)} {per}", TableQuery(
                "count", "", said.conditions, name
            )
        column, scope = self.of("money", "count"), (said.conditions and self.scope(said)) or ""
        if chance < 0.55:
            return f"[what is the |]average {self.word(column)} {per} {scope}", TableQuery(
                "average", column.name, said.conditions, name
            )
        forms = [f"[what is the total|total|show|] {self.word(column)} {per} {scope}"] * 2
        forms += [f"how much {asks} {per} {scope}" for asks in column.list("asks") if column.kind == "money"]
        return self.pick(forms), TableQuery("sum", column.name, said.conditions, name)

    def top(self) -> Asked:
        column, (count, text), is_low = (
            self.of(*MEASURES),
            self.pick([("3", "3"), ("3", "three"), ("5", "5"), ("2", "two")]),
            self.random.random() < 0.3,
        )
        forms = [
            f"[what are the |list the |]{'bottom' if is_low else 'top'} {text} {self.nouns} by {self.word(column)}"
        ]
        forms += [
            f"[what are the |show the |]{text} {pair.split('/')[is_low]} {self.nouns}"
            for pair in column.list("extremes")
        ]
        return self.pick(forms), TableQuery(
            "show", self.key.name, (Condition(column.name, "bottom" if is_low else "top", (count,)),)
        )

    def two(self, column: Field) -> tuple[str, str]:
        one = self.value(column)
        return one, self.pick([other for other in column.cells if other and other != one])

    def either(self) -> Asked:
        by, is_low = self.pick([self.key, self.category()]), self.random.random() < 0.3
        column, (one, other) = self.of(*(MEASURES if by is self.key else ("money", "count"))), self.two(by)
        text = (
            f"[which|who] [has|had] "
            f"{'[less|a lower|the smaller]' if is_low else '[more|a higher|the bigger]'} "
            f"{self.word(column)}, {one} or {other}"
        )
        both = Condition(by.name, "=", (one, other))
        if by is self.key:
            return text, TableQuery(
                "show", by.name, (both, Condition(column.name, "smallest" if is_low else "largest"))
            )
        return text, TableQuery("sum", column.name, (both,), by.name, "least" if is_low else "most")

    def compared(self) -> Asked:
        column, chance = self.of("money", "count"), self.random.random()
        word, query = self.word(column), TableQuery("sum", column.name)
        if chance < 0.35:
            said = self.pick([one for one in [self.where((1,), column)] if one.conditions])
            if chance < 0.2:
                text = (
                    f"what [percentage|percent|share|proportion] of [the |our |]{self.nouns} "
                    f"{said.predicate or 'are'} {said.before} {said.noun} {said.after}"
                )
                return text, TableQuery("count", "", said.conditions, comparison="percentage")
            return (
                f"what [percentage|share|percent] of [the total|total|our|] {word} [is|was|comes] {self.scope(said)}",
                replace(query, conditions=said.conditions, comparison="percentage"),
            )
        if chance < 0.6:
            by = self.of("date")
            form = self.pick(["%B", "%B %Y", "%Y"])
            earlier, later = (day.strftime(form) for day in sorted(self.random.sample(by.dates, 2)))
            how, text = self.pick(
                [
                    ("difference", f"[how much did {word} [change|grow|increase]|[what was the |]change in {word}]"),
                    (
                        "change",
                        (
                            f"[[what was the |][percentage|percent|%] [change|increase|growth] in "
                            f"{word}|by what percent did {word} [change|grow]]"
                        ),
                    ),
                ]
            )
            sides = [(Condition(by.name, "=", (one,)),) for one in (later, self.pick([earlier] * (earlier != later)))]
            return f"{text} [from {earlier} to|between {earlier} and] {later}", replace(
                query, conditions=sides[0], comparison=how, other_conditions=sides[1]
            )
        by = self.pick([self.category(), *(one for one in self.sheet.fields if one.spec.get("key"))])
        one, other = self.two(by)
        query = replace(
            query,
            conditions=(Condition(by.name, "=", (one,)),),
            comparison="difference",
            other_conditions=(Condition(by.name, "=", (other,)),),
        )
        if chance < 0.7 and not by.spec.get("key"):
            return f"how many more {self.nouns} [does {one} have than|for {one} than for] {other}", replace(
                query, operation="count", column=""
            )
        if chance > 0.94:
            return f"[what is the |]ratio of {one}'s {word} to {other}'s", replace(query, comparison="ratio")
        return (
            (
                f"[[what is the |]difference in {word} between {one} and {other}|how much [more|"
                f"higher] [is the |]{word} for {one} than {other}]"
            ),
            query,
        )

    def foreign(self) -> Asked:
        """A question that was meant for a sheet of another kind, and has words that this one lacks."""
        other = Asker(invent(self.pick(KINDS), self.random), self.random)
        text, _ = other.ask()
        own, theirs = (set(stems_of(str([one.kind, one.rows]))) for one in (self.sheet, other.sheet))
        return self.pick([text] * (len(set(stems_of(text)) & theirs - own - _COMMON) > self.random.randrange(2))), None

    def prose(self) -> Asked:
        word, key = self.word(self.of(*MEASURES)), self.pick([one for one in self.sheet.fields[0].cells if one])
        return self.pick(_PROSE).format(noun=self.noun, nouns=self.nouns, word=word, key=key), None
