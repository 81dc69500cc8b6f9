import gzip
import json

import pytest
from hypothesis import given, settings, strategies as st

from askwell.documents import limits
from askwell.documents.readers.plain import paragraphs


@pytest.mark.parametrize(
    "text", ["Intro\r\n\r\nAda was born in 1815.", "😀 <b>R&D</b> for <NAME-1>\n \n\nco\u00adoperate ofﬁce", "a\r\rb"]
)
def test_plain_text_is_stored_unchanged(read, texts, text):
    document = read("Old_notes.TXT.gz", gzip.compress(text.encode()))
    assert (document.text, document.title) == (text, "Old notes")
    assert len(texts(document)) == 2


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("a😀 \t\r\n"))
def test_paragraphs_cover_every_word_once(text):
    found = [text[start:end] for _, start, end in paragraphs(text)]
    assert " ".join(found).split() == text.split()
    assert all(paragraph == paragraph.strip() and "\n\n" not in paragraph for paragraph in found)


def test_a_huge_paragraph_is_kept_to_its_end(read, texts):
    text = "word " * 240_000 + "Ada was born in 1815."
    assert texts(read("huge.txt", text)) == [text]


def test_markdown_gives_nested_sections_links_and_front_matter(read, texts, tmp_path):
    document = read(
        "ada.md",
        '---\ntitle: "Ada: a life"\ndate: 5 July 1989\ntags:\n  - maths\n  - poetry\n---\n'
        "# Life\n\nBorn in **London**,\nnear [her mother](people/Anne%20Byron.md#top).\n\n"
        "## Work\n\n3. Used List<String> for <NAME-1>\n4. Wrote `<b>`\n\n# Death\n\nIn 1852.\n",
    )
    work = "Work\n\n3. Used List<String> for <NAME-1>\n\n4. Wrote <b>"
    assert texts(document, "section") == [
        f"Life\n\nBorn in London, near her mother.\n\n{work}",
        work,
        "Death\n\nIn 1852.",
    ]
    assert (document.title, document.fields) == ("Ada: a life", {"date": "1989-07-05", "tags": ["maths", "poetry"]})
    assert document.links == ((str(tmp_path / "people" / "Anne Byron.md"), "her mother"),)


def test_html_gives_what_a_browser_shows(read, texts):
    document = read(
        "page.html",
        '<?xml version="1.0" encoding="utf-8"?><html><head><title>Tea &amp; cake</title><style>p {}</style>'
        '<meta property="article:published_time" content="2020-03-04T10:00:00Z"></head><body><script>x = 1</script>'
        "<h1>Menu</h1>Loose<div>Ca<b>fé</b> of&shy;ﬁce<!-- no --> 10<sup>2</sup> 1<sup>st</sup></div>"
        '<p hidden>no<p style="display: none">no<ul><li>one<li>two<br>lines<br><br>apart</ul>'
        "<pre>a\nb</pre></body></html><p>After",
    )
    assert texts(document) == ["Menu", "Loose", "Café office 10^2 1st", "one", "two\nlines", "apart", "a\nb", "After"]
    assert (document.title, document.fields) == ("Tea & cake", {"date": "2020-03-04"})


@pytest.mark.parametrize("name", ["deep.html", "deep.xml"])
def test_nesting_past_the_limit_is_refused_and_below_it_is_read(reading, name):
    def nested(depth):
        return "<div>" * depth + "Oslo" + "</div>" * depth

    assert reading(name, nested(limits.NESTING - 5)).documents[0].text == "Oslo"
    for depth in (limits.NESTING + 5, 100_000):
        assert "nest deeper than the limit" in reading(name, nested(depth)).problem


def test_records_keep_their_text_and_give_fields(reading, tmp_path):
    records = [
        {
            "id": 7,
            "title": "Ada",
            "text": " A\r\n\r\n😀 b",
            "year": 1815,
            "tags": ["x", 1],
            "by": {"name": "B"},
            "z": None,
        },
        {"ID": "t", "Title": "Only a title", "date": "25/12/2020"},
        {"text": "Half a pair: \ud83d.", "date": "01/02/2021"},
    ]
    first, second, third = reading("all.jsonl", "\n".join(map(json.dumps, records))).documents
    assert (first.name, first.title, first.text) == ("7", "Ada", " A\r\n\r\n😀 b")
    assert first.fields == {"year": 1815, "tags": ["x", 1], "by_name": "B"}
    assert (second.name, second.title, second.text, second.fields) == ("t", "Only a title", "", {"date": "2020-12-25"})
    assert (third.name, third.text) == (f"{tmp_path / 'all.jsonl'}:3", "Half a pair: \ufffd.")
    assert third.fields == {"date": "2021-02-01"}


def test_records_inside_one_json_object(reading):
    result = reading("a.json", '{"version": 2, "data": [{"id": 1, "text": "One."}, {"id": 2, "text": "Two."}]}')
    assert [(d.name, d.text, d.fields["version"]) for d in result.documents] == [("1", "One.", 2), ("2", "Two.", 2)]


def test_tags_that_are_never_closed_do_not_count_as_nesting(read):
    body = "<p><font size=2>word<br>" * 2 * limits.NESTING
    assert read("old.html", body).text == read("old.trec", f"<DOC>{body}</DOC>").text


def test_xml_may_use_the_entities_of_a_dtd_that_is_not_there(read):
    assert read("a.xml", '<!DOCTYPE a SYSTEM "a.dtd"><a>Caf&eacute; &lt; tea</a>').text == "Café < tea"


def test_a_csv_with_a_text_column_is_records(read):
    document = read("notes.csv", "\ufeffText;ID;Year;Zip\nHello;007;1990;0150\n")
    assert (document.name, document.text, document.fields) == ("007", "Hello", {"year": 1990, "zip": "0150"})


def test_a_date_that_reads_two_ways_is_kept_as_typed_and_reported(reading):
    result = reading("notes.csv", "text,date\nHello,01/02/2024\n")
    assert result.documents[0].fields == {"date_as_typed": "01/02/2024"}
    assert "line 2" in result.problem and "01/02/2024" in result.problem


def test_trec_tags_are_extents_and_part_words(reading, texts):
    result = reading(
        "ap880212",
        "<DOC>\n<DOCNO> d1 </DOCNO>\n<TEXT>\n<Title>R&D &amp; a < b</Title><s>costs<money><n>20</n>dollars</money>.</s>"
        "<e/>\n</TEXT>\n</DOC>\n<DOC><DOCNO>d2</DOCNO><TEXT><p>one<p>two</TEXT></DOC><DOC><DOCNO>d3</DOCNO>cut",
    )
    first, second = result.documents
    assert (first.name, first.title, first.fields, first.text) == ("d1", "", {}, "R&D & a < b\n\ncosts 20 dollars.")
    assert [extent.field for extent in first.extents] == ["title", "s", "money", "n", "e"]
    assert texts(first, "s money n e") == ["costs 20 dollars.", "20 dollars", "20", ""]
    assert second.text == "one\n\ntwo"
    assert result.problem == "document d3 has no closing </DOC>"


def test_xml_elements_are_nested_extents(read, texts):
    document = read(
        "paper.xml",
        '<?xml version="1.0" encoding="iso-8859-1"?><paper xmlns="urn:x"><sec><title>Café</title><!-- no -->'
        "<p>By <who>Ada</who>, <![CDATA[a<b]]></p></sec></paper>".encode("latin-1"),
    )
    assert [extent.field for extent in document.extents] == ["paper", "sec", "title", "p", "who"]
    assert texts(document, "sec who") == ["Café\n\nBy Ada, a<b", "Ada"]


def test_xml_never_brings_in_another_file(reading, tmp_path):
    (tmp_path / "other.txt").write_text("private")
    declaration = f'<!DOCTYPE a [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    result = reading("note.xml", declaration + "<a>open &x;</a>")
    assert not result.documents and "not well formed" in result.problem


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("Der Turm wurde 1889 gebaut und ist das Wahrzeichen der Stadt.", True),
        ("La tour a été construite pour une exposition de 1889.", True),
        ("東京は日本の首都です。", True),
        ("Émile de la Tour was born in Besançon.", False),
        ("Café – €5", False),
        ("apples pears 12 14", False),
    ],
)
def test_text_that_is_not_english_is_read_and_flagged(reading, text, foreign):
    result = reading("note.txt", text)
    assert (result.documents[0].text, result.foreign) == (text, foreign)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1234,5", "1.200", "20"], [1234.5, 1200, 20]),
        (["1.234,50", "1\u00a0200,5"], [1234.5, 1200.5]),
        (["1,234.5", "1,200", "1.200", "1.2345E+03", "１２．５"], [1234.5, 1200, "1.200", 1234.5, 12.5]),
        (["1,2", "1.5"], ["1,2", 1.5]),
        (["007", "1.10", "912 345 678", "10²", "1e5", "$5"], ["007", "1.10", "912 345 678", "10²", "1e5", "$5"]),
    ],
)
def test_a_columns_numbers_are_read_as_it_writes_them(reading, cells, values):
    documents = reading("a.csv", "text;price\n" + "".join(f"Tea;{cell}\n" for cell in cells)).documents
    assert [document.fields["price"] for document in documents] == values


def test_a_spreadsheets_serial_number_is_a_date(read):
    assert read("a.csv", "text,date\nTea,45343").fields == {"date": "2024-02-21"}


@pytest.mark.parametrize("wrapped", ["```json\n{}\n```\n", "// exported today\n{}"])
def test_a_json_array_may_be_fenced_or_have_a_note_above(read, wrapped):
    assert read("a.json", wrapped.format('[\n{"text":\n"Tea"}]')).text == "Tea"


def test_colour_codes_hide_no_word(read):
    assert read("build.log", "\x1b[1;32mPassed\x1b[0m in 3 s").text == "Passed in 3 s"


def test_a_list_item_is_no_caption(read):
    table = "|Region|2021|Staff|\n|-|-|-|\n|Europe|4.1|30|"
    assert read("a.md", f"# Revenue\n\n- audited\n\n{table}").tables[0].caption == "Revenue"
