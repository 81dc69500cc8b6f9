import pytest

from askwell import AskwellError


@pytest.fixture(autouse=True)
def records(fill):
    fill(
        hunt={"title": "Hunting", "text": "The red fox chased a hen.", "author": "Ann Lee", "date": "1999-05-01"},
        barn={"title": "The red barn", "text": "A fox sleeps there.", "author": "Bo Lee", "year": 2004, "pages": 12},
        code={"title": "Notes", "text": 'Ada wrote C++ 2.0 on a 5" disk. Paper tape came first.', "pages": 3},
        hens={"title": "Hens", "text": "Hens lay eggs, said the red foxes."},
    )


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("fox -hen", "barn"),
        ('fox -"red barn"', "hens hunt"),
        ("fox -author:lee", "hens"),
        ("eggs OR disk", "code hens"),
        ("title:red", "barn"),
        ('Author:"ann lee"', "hunt"),
        ("title:barn OR title:notes", "barn code"),
        ("pages:>5", "barn"),
        ("pages:3..12", "barn code"),
        ("date:1999", "hunt"),
        ("date:>=2000-01", "barn"),
        ("slee*", "barn"),
        ("nosuch:eggs", "hens"),
        ("Who wrote C++ 2.0?", "code"),
        ("Ada NOT", "code"),
        ('5" disk', "code"),
        ("(eggs]: OR", "hens"),
        ("there", "barn"),
        ("I would like a history of paper punching", "code"),
        ("I would like a paper on sleeping", "barn"),
    ],
)
def test_search_box_syntax(found, query, names):
    assert sorted(found(query)) == names.split()


@pytest.mark.parametrize("query", ["", "?", '""', "-fox"])
def test_a_query_without_words_says_so(project, query):
    results = project.search(query)
    assert not results and results.notes == ("There is no word to search for.",)


def test_a_phrase_puts_exact_matches_above_near_ones(project):
    hits = [(hit.document, hit.kind) for hit in project.search('"red fox"')]
    assert hits[0] == ("hunt", "match") and sorted(hits[1:]) == [("barn", "near"), ("hens", "near")]


def test_a_title_finds_its_document_first(fill, found):
    fill(**{f"fan{n}": {"title": f"Red barn owls {n}", "text": "Red barn owls hunt. " * 5} for n in range(30)})
    assert found("the red barn")[0] == "barn"


def test_words_side_by_side_beat_words_apart(fill, found):
    filler = " and so on" * 5
    fill(apart=f"heat{filler} transfer", close=f"heat transfer{filler}")
    assert found("heat transfer") == ["close", "apart"]


def test_an_unfinished_word_counts_only_while_typing(found):
    assert (found("slee"), found("slee", typing=True), found("hun ", typing=True)) == ([], ["barn"], [])


def test_did_you_mean(project):
    assert project.search("red fxo chasde Sleps").suggestion() == "red fxo chased sleeps"
    assert project.search("#combine(chasde.title)").suggestion() == "#combine(chased.title)"
    assert project.search("red fox").suggestion() is None


def test_filters(project, found, tmp_path):
    (tmp_path / "more").mkdir()
    (path := tmp_path / "more" / "den.md").write_text("A fox den.")
    project.add(path.parent)
    assert found("fox", within=path.parent) == found("fox", file_type="MD") == [str(path)]
    assert found("#combine(fox)", since="2000", until="2004-12") == ["barn"]
    assert found("fox", until="May 1999") == found("fox", mentioning="Ann Lee") == ["hunt"]
    with pytest.raises(AskwellError, match="Cannot read soon as a date"):
        found("fox", since="soon")
    with pytest.raises(AskwellError, match="no document, file or folder"):
        found("fox", within="nowhere")


def test_a_snippet_shows_the_densest_matches_from_the_start_of_their_sentence(project, fill):
    text = (
        "An owl flew. " + "Nothing happens here at all. " * 30 + "😀 Then the <b>owl</b> ate a vole. " + "More. " * 50
    )
    fill(long=text)
    snippet = project.search("owl vole").snippet(0)
    assert snippet.text.startswith("Then the") and snippet.text == snippet.shown.of(text)
    fill(long="so " * 50 + "an owl " + "on " * 50)
    cut = project.search("owl").snippet(0)
    assert cut.text == f"… {cut.shown.of(project.document('long').text)} …" and cut.marks[0].of(cut.text) == "owl"
    assert [mark.of(snippet.text) for mark in snippet.marks] == ["owl", "vole"]
    assert [mark.of(text) for mark in snippet.matches] == ["owl", "owl", "vole"]


def test_a_match_in_the_metadata_is_shown(project):
    snippet = project.search("ann").snippet(0)
    assert [mark.of(snippet.text) for mark in snippet.marks] == ["Ann"] and not snippet.matches


def test_a_date_that_reads_two_ways_is_not_guessed(project, fill, found):
    fill(unsure={"text": "A wolf.", "date": "01/02/2024"}, sure={"text": "A wolf.", "date": "2024-01-02"})
    assert found("wolf date:2024-01-02") == found("wolf", since="2024") == ["sure"]
    assert found("#dateequals(01/02/2024)") == ["sure"]
    assert found("wolf date:01/02/2024") == []
    assert "reads in two ways" in project.search("wolf date:01/02/2024").notes[0]
    with pytest.raises(AskwellError, match="reads in two ways"):
        found("wolf", since="01/02/2024")


def test_a_date_is_found_however_either_side_spells_it(project, fill, found):
    fill(words={"text": "A wolf.", "date": "March 12, 2021"}, figures={"text": "A wolf.", "date": "2021-03-12"})
    assert sorted(found('date:"12 March 2021"')) == sorted(found("date:2021-03-12")) == ["figures", "words"]
    assert "cannot be read" in project.search("wolf date:2021-13").notes[0]
