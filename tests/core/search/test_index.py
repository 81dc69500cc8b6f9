import random
import shutil

import pytest

from askwell import AskwellError, Feedback, Project
from askwell.search.index import layer

QUERIES = ["dog red", '"red fox" cat', "#combine[sentence](#uw4(dog cat) fox)", "#combine(do* the)"]


def texts(rng, names):
    words = ["dog", "dogs", "cat", "red", "fox", "the", "door", "ran.", "Owl", "hen\n\n"]
    return {name: " ".join(rng.choices(words, k=rng.randint(1, 60))) for name in names}


def outcome(project, **options):
    hits = [
        [(h.document, h.begin, round(h.score, 5)) for h in project.search(q, limit=999, **options)] for q in QUERIES
    ]
    assert all(hits)
    return hits


def passages(project, words, limit=1000, documents=None):
    found = project.index.snapshot().passages(words, limit, documents)
    return [(project.library.get(id).name, start, end, round(score, 4)) for id, start, end, score in found]


def segments(project):
    return list(project.store.cache_folder.glob("words/*.segment"))


def test_adding_replacing_and_removing_give_the_scores_of_a_fresh_index(project, fill, tmp_path):
    rng, kept = random.Random(0), {}
    for _ in range(15):
        if kept:  # A removal wipes what no longer counts, so an addition comes last and leaves some.
            project.remove(gone := rng.choice(sorted(kept)))
            del kept[gone]
        changed = texts(rng, sorted({f"d{rng.randrange(60)}" for _ in range(rng.randint(1, 12))}))
        fill(**changed)
        kept |= changed
    assert 1 < len(segments(project)) < 8
    with Project(tmp_path / "fresh.askwell") as fresh:
        fresh.init(annotate=False)
        fill(fresh, **kept)
        assert outcome(project) == outcome(fresh)
        assert sorted(passages(project, {"dog": 1, "owl": 2})) == sorted(passages(fresh, {"dog": 1, "owl": 2}))


def test_several_projects_score_as_one(project, fill, tmp_path):
    rng = random.Random(1)
    first, second = texts(rng, [f"d{n}" for n in range(25)]), texts(rng, [f"d{n}" for n in range(22, 40)])
    with Project(tmp_path / "other.askwell") as other, Project(tmp_path / "merged.askwell") as merged:
        for one, documents in [(project, first), (other, second), (merged, first | second)]:
            one.init(annotate=False)
            fill(one, **documents)
        assert outcome(project, also=other.path) == outcome(merged, words_only=True)
        widened = outcome(merged, feedback=Feedback(), words_only=True)
        assert outcome(project, also=other.path, feedback=Feedback()) == widened
        assert project.search("dog", also=other.path, within="d39").document(0).text == second["d39"]
        other.init(stemmer="none")
        with pytest.raises(AskwellError, match="differ in their stemmer"):
            project.search("dog", also=other.path)


@pytest.mark.parametrize("harm", ["delete", "truncate", "flip"])
def test_a_missing_or_damaged_index_is_rebuilt(project, fill, harm):
    fill(**texts(random.Random(2), "abcdef"))
    before, (path,) = outcome(project), segments(project)
    data = path.read_bytes()
    project.close()
    shutil.rmtree(project.store.cache_folder)
    if harm != "delete":
        path.parent.mkdir(parents=True)
        path.write_bytes(data[:0] if harm == "truncate" else data[:99] + bytes([data[99] ^ 1]) + data[100:])
    with Project(project.path) as reopened:
        assert outcome(reopened) == before


def test_a_failed_write_leaves_no_part_of_a_segment(project, fill, found, monkeypatch):
    def fail(path, arrays):
        path.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(AskwellError, match="is full"):
        patch.setattr(layer, "write_segment", fail)
        fill(a="dog")
    assert not segments(project)
    assert found("dog") == ["a"]


def test_another_process_s_changes_are_seen_and_a_snapshot_keeps_still(project, fill, found):
    fill(a="dog")
    snapshot = project.index.snapshot()
    with Project(project.path) as other:
        fill(other, b="dog dog")
        other.remove("a")
    assert found("dog") == ["b"]
    assert list(snapshot.names) == ["a"] and len(snapshot.positions("dog")) == 1


def test_changing_the_stemmer_indexes_again(project, fill, found):
    fill(a="dogs", b="dog")
    assert sorted(found("dog")) == ["a", "b"] and found('#combine("dogs")') == ["a"]
    project.init(stemmer="none")
    assert found("dog") == ["b"]


@pytest.mark.parametrize("query", ["office", "transport", "well-known", "cooperate", "cafe", '"the transport was"'])
def test_print_does_not_hide_a_word(project, fill, query):
    fill(a="😀 The ofﬁce by the trans-\nport was well-\nknown to co\u00adoperate with a Café.")
    results = project.search(query)
    marked = "".join(mark.of(results.document(0).text) for mark in results.snippet(0).matches)
    assert results[0].kind == "match"
    assert marked in ("ofﬁce", "trans-\nport", "wellknown", "co\u00adoperate", "Café", "the trans-\nport was")


def test_a_passage_is_found_by_its_title_and_heading(project, tmp_path):
    filler = "Plain words follow here. " * 10
    (tmp_path / "a.md").write_text(
        f"# Manual\n\n## Pumps\n\n{filler}\n\nOil it. {filler}\n\n## Fans\n\nOil it. {filler}"
    )
    project.init(annotate=False)
    project.add(tmp_path / "a.md")
    text = project.search("oil").document(0).text
    assert passages(project, {"oil": 1, "pump": 1})[0][1] == text.index("Oil it")
    assert passages(project, {"oil": 1, "fan": 1})[0][1] == text.index("Fans")


def test_the_best_passages_are_the_head_of_all(project, fill):
    fill(**texts(random.Random(3), map(str, range(80))))
    everything = passages(project, words := {"owl": 1, "fox": 0.5, "zebra": 1})
    assert [passages(project, words, limit) for limit in (1, 7)] == [everything[:1], everything[:7]]
    own = [one for one in everything if one[0] == everything[-1][0]]
    assert passages(project, words, 5, {project.library.id_of(own[0][0])}) == own
    assert passages(project, {}) == passages(project, {"zebra": 1}) == []


@pytest.mark.parametrize("query", [*QUERIES, "title = dog", "#prior(pagerank)"])
def test_an_empty_project_finds_nothing(found, query):
    assert found(query) == []


def test_a_declared_date_tag_puts_the_month_first_as_indri_does(project, found, tmp_path):
    path = tmp_path / "a.trectext"
    path.write_text("<DOC>\n<DOCNO>a</DOCNO>\n<TEXT>A wolf <date>01/02/2024</date></TEXT>\n</DOC>\n")
    project.init(annotate=False, fields={"fields": ["date"]})
    project.add(path)
    assert found("#dateequals(2 january 2024)") == ["a"]
