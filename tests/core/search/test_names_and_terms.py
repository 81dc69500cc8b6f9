from pathlib import Path

import pytest

from askwell.language.text.whole_terms import whole_terms


@pytest.fixture
def found(project, tmp_path):
    def found(query, files=None):
        for name, text in (files or {}).items():
            (path := tmp_path / "files" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        project.add(tmp_path / "files", wait=query.startswith("date:"))
        return [Path(hit.document).relative_to(tmp_path / "files").as_posix() for hit in project.search(query)]

    return found


def test_whole_terms():
    text = "Forms K-1/K-2, v3.1.4. In C#, C++ or R&D; 7,40 at 9:30 to A.B@x.org, e.g. well-known 1, 2 and x+ y #3"
    expected = "k-1 k-2 3.1.4 c# c++ r&d 7,40 9:30 a.b@x.org x+"
    assert [term for _, _, term in whole_terms(text)] == expected.split()
    assert not list(whole_terms(""))


@pytest.mark.parametrize(
    ("term", "decoy"),
    [
        ("W-2", "Plan W has 2 steps. W 2."),
        ("2.0.1", "From 2.0.11 to 1.2.0.1 and 2.0."),
        ("9,90", "On day 9, 90 came and paid 19,90."),
        ("F#", "An F, and F again."),
        ("bo.lind@example.org", "Bo Lind is lind.bo@example.org, bo-lind@example.org."),
    ],
)
def test_a_term_matches_as_a_whole_first(found, term, decoy):
    files = {"right.txt": f"Somewhere among these many other words of a long note stands {term}.", "decoy.txt": decoy}
    assert found(term, files) == found(f'"{term.lower()}"') == ["right.txt", "decoy.txt"]
    assert found(f"{decoy.split()[0]} -{term}") == ["decoy.txt"] or term[0].isdigit()


def test_indris_language_keeps_its_tokens(found):
    assert sorted(found("#combine(f)", {"a.txt": "F# here.", "b.txt": "F there."})) == ["a.txt", "b.txt"]


def test_a_document_is_found_by_its_file_its_folders_and_its_aliases(found, tmp_path):
    same = "# Agreement\n\nThe rent is due monthly."
    files = {"Acme/lease_millLane.md": same, "Bolt/lease_harbour.md": f"---\naliases: [Quay House]\n---\n{same}"}
    assert (
        found("mill lane", files)
        == found("file:lease_millLane.md")
        == found("folder:acme")
        == ["Acme/lease_millLane.md"]
    )
    assert found("bolt rent")[0] == found("quay house")[0] == "Bolt/lease_harbour.md"
    assert not found(tmp_path.parent.name.split("-")[0])
    (tmp_path / "files" / "Acme").rename(tmp_path / "files" / "Zenith")
    assert (found("acme"), found("zenith")) == ([], ["Zenith/lease_millLane.md"])


def test_a_column_shows_which_day_a_date_is(found):
    assert found("date:2024-02-01", {"a.csv": "Day,Paid\n01/02/2024,5\n25/02/2024,7\n"}) == ["a.csv"]
    assert not found("date:2024-01-02")
