import pytest

from tests.core.documents.readers.markup.building import items, pairs, spans

BODY = "<tr><td>Oslo<td>Ann<td>Red<tr><td>Rome<td>Bob<td>Blue<tr><td>Bern<td>Cy<td>Pink"
ROWS = [["Port", "Keeper", "Hue"], ["Oslo", "Ann", "Red"], ["Rome", "Bob", "Blue"], ["Bern", "Cy", "Pink"]]


@pytest.mark.parametrize(
    ("opening", "header_rows"),
    [
        ("<tr><td>Port<td>Keeper<td>Hue", 0),
        ("<tr><th>Port<th>Keeper<th>Hue", 1),
        ("<thead><tr><td>Port<td>Keeper<td>Hue</thead>", 1),
        ("<tr><td><b>Port</b><td><p><strong>Keeper</strong></p><td style='font-weight:700'>Hue", 1),
        ("<tr bgcolor=silver><td>Port<td>Keeper<td>Hue", 1),
        ("<tr><td class=top>Port<td class=top>Keeper<td class=top>Hue", 1),
        ("<tr><td><h3>Port</h3><td><h3>Keeper</h3><td><h3>Hue</h3>", 1),
    ],
)
def test_what_marks_a_header(read, opening, header_rows):
    (table,) = read("a.html", f"<style>td.top {{background: #ccc}}</style><table>{opening}{BODY}</table>").tables
    assert (table.rows, table.header_rows) == (ROWS, header_rows)


def test_stripes_mark_no_header(read):
    rows = "".join(
        f"<tr {'' if n % 2 else 'bgcolor=silver'}><td>Port {c}<td>Keeper {c}" for n, c in enumerate("ABCDEF")
    )
    assert read("a.html", f"<table>{rows}</table>").tables[0].header_rows == 0


def test_a_shaded_body_hides_no_header(read):
    rows = ("<td>" + "<td>".join(row) for row in ROWS)
    page = "".join(
        f"<tr bgcolor={colour}>{row}" for colour, row in zip(["navy", "gray", "silver", "gray"], rows, strict=True)
    )
    assert read("a.html", f"<table>{page}</table>").tables[0].header_rows == 1


def test_a_shaded_label_and_value_are_no_header(read):
    page = "<table><tr bgcolor=silver><td><b>Grade :</b><td>Fine<tr><td><b>Use:</b><td>Bolts</table>"
    assert read("a.html", page).tables[0].header_rows == 0


def test_a_table_inside_another_is_a_table(read):
    inner = f"<table><caption>Ports</caption><tr><th>Port<th>Keeper<th>Hue{BODY}</table>"
    document = read("a.html", f"<table><tr><td>Home<td><h1>News</h1>{inner}</table>")
    assert [(table.caption, table.rows) for table in document.tables] == [("Ports", ROWS)]
    document = read("a.html", f"<table><tr><th>Year<th>Detail<tr><td>2020<td>Three{inner}</table>")
    assert [table.rows for table in document.tables] == [[["Year", "Detail"], ["2020", "Three"]], ROWS]


def test_a_markdown_table_with_an_empty_header_has_none(read):
    (table,) = read("a.md", "| | |\n|-|-|\n|Field|Description|\n|Owner|Ann|\n").tables
    assert (table.rows, table.header_rows) == ([["Field", "Description"], ["Owner", "Ann"]], 0)


def test_lists_code_and_definitions(read):
    document = read(
        "a.html",
        "<ul><li>Fruit<ol type=a start=2><li>Figs<li value=5><p>Plums</ol><li>Nuts</ul><ol reversed><li>Go<li>Stop</ol>"
        "<pre>if x:\n    <b>go</b>()\n\nend</pre><dl><dt>Port<dd>Oslo<dd>Rome<dt>Hue<dd><p>Red</dl>",
    )
    assert items(document) == [("Fruit", 0), ("b. Figs", 1), ("e. Plums", 1), ("Nuts", 0), ("2. Go", 0), ("1. Stop", 0)]
    assert spans(document, "code") == ["if x:\n    go()\n\nend"]
    assert pairs(document) == [("Port", "Oslo"), ("Hue", "Red")]


def test_struck_out_words(read):
    document = read(
        "a.html",
        "<style>.was{text-decoration:line-through}</style><p><s>$6 <b>each</b></s> $4 <span class=was>net</span>"
        "<del><p>One<p>Two</del><table><tr><th>A<th>B<tr style='text-decoration: line-through'><td>x<td>y</table>",
    )
    assert spans(document, "struck") == ["$6 each", "net", "One", "Two", "x", "y"]
    assert spans(read("a.md", "In ~~Bristol~~ Exeter."), "struck") == ["Bristol"]


def test_a_form_gives_what_was_entered(read, texts):
    document = read(
        "a.html",
        "<div><label for=n>Name of the ship's master</label></div><div><input id=n value=Ann></div>"
        "<p><label>Port: <select><option>Oslo<option selected>Rome</select></label>"
        "<p><textarea id=t>Calm seas</textarea><label for=t>Remarks</label><input type=password value=secret>"
        "<p>Insured? <label><input type=radio checked>Yes</label> <label for=r>No</label><input id=r type=radio>"
        "<p>Flag <select><option>Albania</select><input type=hidden value=token>",
    )
    assert pairs(document) == [("Name of the ship's master", "Ann"), ("Port:", "Rome"), ("Remarks", "Calm seas")]
    assert texts(document)[3:] == ["Insured? ☒ Yes ☐ No", "Flag"]
    assert items(read("a.md", "- [x] Paint\n- [ ] Dredge")) == [("☒ Paint", 0), ("☐ Dredge", 0)]


def test_a_sites_menus_are_left_out_but_for_their_links(read, texts, tmp_path):
    document = read(
        "a.html",
        "<a href=#main>Skip to content</a><header><ul><li><a href=shop.html>Shop</a></ul></header>"
        "<nav>Menu <a href=home.html>Home</a></nav><div id=cookie-notice>We use cookies. <button>Accept</button></div>"
        "<div class=with-sidebar><main><h1>Tides</h1><ul><li><a href=ebb.html>Ebb</a></ul>"
        "<section id=cookies><p>Cookies are baked daily.</section></main>"
        "<div class=sidebar><p>Open daily.<ul><li><a href=x.html>More</a></ul></div></div><footer>© Board</footer>",
    )
    assert texts(document) == ["Tides", "Ebb", "Cookies are baked daily.", "Open daily.", "© Board"]
    assert spans(document, "furniture") == ["© Board"]
    assert {(str(tmp_path / "home.html"), "Home"), (str(tmp_path / "shop.html"), "Shop")} <= set(document.links)


def test_a_menu_that_is_never_closed_hides_no_text(read):
    assert "High at noon." in read("a.html", "<nav><a href=b.html>Home</a><main><p>High at noon.</main>").text


@pytest.mark.parametrize(
    "front",
    [
        '---\naliases: ["Lovelace, Ada", AAL]\ntags: maths\nupdated: 2024-05-06\n---',
        "---\nalias:\n  - Lovelace, Ada\n  - 'AAL'\ntags:\n- maths\nupdated: 2024-05-06\n---",
        '+++\naliases = ["Lovelace, Ada", "AAL"]\ntags = ["maths"]\nupdated = 2024-05-06\n+++',
    ],
)
def test_front_matter_lists(read, front):
    fields = read("a.md", f"{front}\nText.").fields
    assert (fields["aliases"], fields["tags"], fields["date"]) == (["Lovelace, Ada", "AAL"], ["maths"], "2024-05-06")
