"""Running a query, with no model involved."""

import statistics
from random import Random

import pytest

from askwell.answers import Condition, TableQuery, table_document
from askwell.answers.tables.computations import column_choices, computed
from askwell.errors import AskwellError

ORDERS = table_document(
    "orders",
    ["Order", "Region", "Shipped", "Amount", "Term"],
    [
        ["A-11", "North", "14 January 2025", "$1,200", "two (2) years"],
        ["A-12", "South", "3 February 2025", "$450", "18 months"],
        ["A-13", "north", "21 February 2025", "$3,050", ""],
        ["A-14", "East", "9 April 2025", "", "three years"],
        ["A-15", "North", "30 March 2024", "$250", "90 days"],
        ["Total", "", "", "$4,950", ""],
    ],
)


def where(column, test, *values):
    return (Condition(column, test, values),)


NORTH, SOUTH = where("Region", "=", "North"), where("Region", "=", "South")


@pytest.mark.parametrize(
    ("query", "text"),
    [
        (TableQuery("sum", "Amount"), "$4,950"),
        (TableQuery("sum", "amount", NORTH), "$4,500"),
        (TableQuery("average", "Amount"), "$1,237.50"),
        (TableQuery("count"), "5"),
        (TableQuery("count", "Amount"), "4"),
        (TableQuery("distinct", "Region"), "3"),
        (TableQuery("max", "Amount"), "$3,050"),
        (TableQuery("show", "Amount", where("Order", "=", "Total")), "$4,950"),
        (TableQuery("show", "Amount", where("Order", "=", "A-12", "A-11")), "$450, $1,200"),
        (TableQuery("show", "Order", where("Amount", "empty")), "A-14"),
        (TableQuery("show", "Order", where("Amount", "largest", "2")), "A-11"),
        (TableQuery("show", "Order", where("Amount", "bottom", "2")), "A-15, A-12"),
        (TableQuery("show", "Order", where("Amount", "between", "450", "$1,200")), "A-11, A-12"),
        (TableQuery("show", "Order", where("Shipped", "=", "February")), "A-12, A-13"),
        (TableQuery("show", "Order", where("Shipped", "=", "Q1 2025")), "A-11, A-12, A-13"),
        (TableQuery("show", "Order", where("Shipped", ">", "February 2025")), "A-14"),
        (TableQuery("show", "Order", where("Shipped", "<", "2025")), "A-15"),
        (TableQuery("show", "Order", where("Term", "largest")), "A-14"),
        (TableQuery("show", "Order", where("Term", ">", "20 months")), "A-11, A-14"),
        (TableQuery("show", "Order", SOUTH + where("", "next")), "A-13"),
        (TableQuery("show", "Order", where("", "last")), "A-15"),
        (TableQuery("sum", "Amount", (), "Region"), "North: $4,500, South: $450"),
        (TableQuery("count", "", (), "Month of Shipped", "most"), "February 2025"),
        (TableQuery("sum", "Amount", SOUTH, comparison="difference", other_conditions=NORTH), "-$4,050"),
        (TableQuery("sum", "Amount", SOUTH, comparison="change", other_conditions=NORTH), "-90%"),
        (TableQuery("count", "", NORTH, comparison="percentage"), "60%"),
        (TableQuery("max", "Shipped", NORTH, comparison="difference", other_conditions=SOUTH), "18 days"),
    ],
    ids=str,
)
def test_results(query, text):
    assert computed(ORDERS, 1, query).text == text
    assert TableQuery.from_json(query.as_json()) == query


def test_the_cells_used_leave_out_empty_ones_and_the_total():
    result = computed(ORDERS, 1, TableQuery("sum", "Amount"))
    assert (result.rows, result.cells) == ((1, 2, 3, 5), ((1, 3), (2, 3), (3, 3), (5, 3)))


def test_a_query_says_itself():
    assert str(TableQuery("sum", "Amount", NORTH)) == "SUM Amount WHERE Region = North"


@pytest.mark.parametrize(
    ("query", "problem"),
    [
        (TableQuery("count", "", where("Region", "=", "West")), "No row"),
        (TableQuery("sum", "Region"), "no numbers"),
        (TableQuery("sum", "Shipped"), "Dates"),
        (TableQuery("show", "Amount", NORTH, comparison="ratio", other_conditions=SOUTH), "one number"),
    ],
)
def test_what_cannot_be_computed_says_why(query, problem):
    result = computed(ORDERS, 1, query)
    assert (result.text, problem in result.problem) == ("", True)


def test_currencies_are_not_added_to_each_other():
    fees = table_document("fees", ["Firm", "Fee"], [["Acme", "$10"], ["Birch", "€20"], ["Cole", "€5"]])
    assert "different units" in computed(fees, 1, TableQuery("sum", "Fee")).problem
    assert computed(fees, 1, TableQuery("sum", "Fee", where("Firm", "!=", "Acme"))).text == "€25"


@pytest.mark.parametrize(
    "query",
    [
        TableQuery("sum", "Price"),
        TableQuery("sum"),
        TableQuery("drop table", "Amount"),
        TableQuery("show", "Order", where("Amount", ">", "plenty")),
        TableQuery("show", "Order", where("Amount", "top", "-1")),
        TableQuery("show", "Order", (), "Region"),
    ],
)
def test_a_query_that_does_not_fit_is_refused(query):
    with pytest.raises(AskwellError):
        computed(ORDERS, 1, query)


def test_accounts_are_read_sideways_without_their_changes():
    rows = [["Sales", "120", "100", "20%"], ["Wages", "(30)", "(40)", "25%"]]
    accounts = table_document("accounts", ["", "2025", "2024", "Change"], rows)
    assert [one.name for one in column_choices(accounts, 1, turned=True)][:3] == ["Year", "Sales", "Wages"]
    result = computed(accounts, 1, TableQuery("average", "Wages", turned=True))
    assert (result.text, result.cells) == ("-35", ((2, 1), (2, 2)))


@pytest.mark.parametrize("seed", range(20))
def test_arithmetic_agrees_with_plain_python(seed):
    random = Random(seed)
    rows = [(random.choice("abc"), random.randint(-5000, 90_000) / 100) for _ in range(40)]
    table = table_document("t", ["Kind", "Sum"], [[kind, f"{amount:,.2f}"] for kind, amount in rows])
    bound = random.randint(0, 300)
    kept = [amount for kind, amount in rows if kind != "a" and amount >= bound]
    conditions = where("Kind", "!=", "a") + where("Sum", ">=", str(bound))
    for name, reduce in {"sum": sum, "average": statistics.mean, "median": statistics.median, "min": min}.items():
        text = computed(table, 1, TableQuery(name, "Sum", conditions)).text
        assert float(text.replace(",", "")) == pytest.approx(reduce(kept), abs=0.0051)
