"""Invented tables with a figure for each row and period, or row and kind, and questions about them."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from askwell.answers.tables.quantities import MONTH_NAMES
from askwell.answers.tables.query import Condition, TableQuery
from training.tables.examples import Example, table_of
from training.tables.invented import example
from training.tables.phrases import typed
from training.tables.sheets import PLACES, several

TABLES, QUESTIONS = 22, 12
_PERIODS = {
    "month": [MONTH_NAMES, [name[:3] for name in MONTH_NAMES]],
    "quarter": [["Q1", "Q2", "Q3", "Q4"]],
    "year": [list(map(str, range(2019, 2026)))],
}
_SUBJECTS = [
    ("spending", "Category", "Rent, Food, Travel, Heating, Phone, Insurance, Childcare, Repairs, Petrol", ""),
    ("sales", "Region", "North, South, East, West, Central, Export, Online", ""),
    ("revenue", "Product", "Kettles, Toasters, Blenders, Irons, Fans, Heaters, Scales", ""),
    ("visitors", "Site", PLACES["city"], "Adults, Children, Students, Seniors, Groups"),
    ("exports", "Country", PLACES["country"], "Grain, Timber, Steel, Wine, Textiles"),
    ("calls", "Branch", PLACES["city"], "Billing, Faults, Complaints, Upgrades"),
    (
        "permits",
        "State",
        "Ohio, Texas, Maine, Utah, Iowa, Nevada, Oregon, Georgia",
        "Hunting, Fishing, Boating, Camping",
    ),
    ("costs", "Department", "Sales, Finance, Legal, Research, Support, Marketing, Facilities", ""),
    ("incidents", "Depot", PLACES["city"], "Slips, Burns, Cuts, Collisions, Other"),
    ("admissions", "Ward", "Cardiology, Maternity, Oncology, Surgery, Paediatrics, Neurology", ""),
]


def crosstabs() -> Iterator[Example]:
    for subject, corner, labels, kinds in _SUBJECTS:
        for number in range(TABLES):
            random = Random(f"{subject} {number}")
            across = "kind" if kinds and number % 2 else random.choice(list(_PERIODS))
            heads = several(kinds) if across == "kind" else random.choice(_PERIODS[across])
            names = random.sample(several(labels), len(several(labels)))
            shown, listed = heads[: random.randint(3, len(heads))], names[: random.randint(3, len(names) - 1)]
            figures = [[random.randint(20, 9000) for _ in shown] for _ in listed]
            has_total = across == "kind" or random.random() < 0.5
            figures = [[*row, *[sum(row)] * has_total] for row in figures]
            figures += [list(map(sum, zip(*figures, strict=True)))] * (random.random() < 0.5)
            rows = [
                [name, *(f"{one:,}" for one in row)] for name, row in zip([*listed, "Total"], figures, strict=False)
            ]
            found = table_of(f"{subject} by {corner.lower()}.csv", [[corner, *shown, *["Total"] * has_total], *rows])
            for _ in range(QUESTIONS if found and found.table.header_rows == 1 else 0):
                is_spoiled = random.random() < 0.15
                one, other = random.sample(names if is_spoiled else listed, 2)
                first, second = sorted(random.sample(heads if is_spoiled else shown, 2), key=heads.index)
                text, query = random.choice(
                    list(_questions(subject, corner, across, (one, other), (first, second), has_total))
                )
                yield example(typed(text, random), query, found, subject)


def _questions(
    subject: str, corner: str, across: str, rows: tuple[str, str], heads: tuple[str, str], has_total: bool
) -> Iterator[tuple[str, TableQuery]]:
    (row, other), (head, later), noun = rows, heads, corner.lower()
    said, then = (next((f"[{name}|{name}|{one}]" for name in MONTH_NAMES if name[:3] == one), one) for one in heads)
    heading, named = "Year" if across == "year" else "Heading", Condition(corner, "=", (row,))
    what = f"{said} {subject}" if across == "kind" else f"{subject} in {said}"
    cell = TableQuery("show", head, (named,))
    for _ in range(3):
        yield (
            (
                f"[[what were|what was|how much was] [the |]{what} for {row}|{row} {said} "
                f"[{subject}|]|how many {what} [were there in|for] {row}]"
            ),
            cell,
        )
    yield f"[what were the |]total {what}", TableQuery("sum", head)
    yield f"[what is the |]average {what} [per {noun}|]", TableQuery("average", head)
    yield (
        (
            f"[[what were the |]total {subject} [for|in] {row}|{row} total|how [much|many] "
            f"{subject} did {row} have [in total|altogether|]]"
        ),
        TableQuery("sum", row, turned=True),
    )
    yield (
        f"difference [in {what} between {row} and {other}|between {row} and {other} in {said}]",
        replace(cell, comparison="difference", other_conditions=(Condition(corner, "=", (other,)),)),
    )
    yield (
        f"what [share|percentage] of {what} [was|came from] {row}",
        TableQuery("sum", head, (named,), comparison="percentage"),
    )
    yield (
        f"how many {noun}s had [more than|over] 4000 {what}",
        TableQuery("count", "", (Condition(head, ">", ("4000",)),)),
    )
    for test, most in (("largest", "[most|highest]"), ("smallest", "[least|lowest|fewest]")):
        yield f"which {noun} had the {most} {what}", TableQuery("show", corner, (Condition(head, test),))
        if has_total:
            yield (
                f"which {noun} [had|has] the {most} {subject} [overall|in total|||]",
                TableQuery("show", corner, (Condition("Total", test),)),
            )
        if across != "kind":
            yield (
                f"[in |]which {across} [was {row} [the |]{most}|did {row} have the {most} {subject}]",
                TableQuery("show", heading, (Condition(row, test),), turned=True),
            )
    if across != "kind":
        periods = [(Condition(heading, "=", (one,)),) for one in (later, head)]
        change = TableQuery("show", row, periods[0], comparison="difference", other_conditions=periods[1], turned=True)
        yield f"[how much did {row} [{subject} |][change|go up|grow]|change in {row}] from {said} to {then}", change
        yield (
            f"[percentage|percent|%] [change|increase] in {row} [{subject} |]from {said} to {then}",
            replace(change, comparison="change"),
        )
        yield f"average [{across}ly |]{subject} [for|in|on] {row}", TableQuery("average", row, turned=True)
        yield (
            f"[total |]{row} {subject} in {said} and {then} [combined|together]",
            TableQuery("sum", row, (Condition(heading, "=", heads),), turned=True),
        )
