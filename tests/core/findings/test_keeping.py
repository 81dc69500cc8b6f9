import random
import re
from dataclasses import replace

import pytest

from askwell import AskwellError, Document, Project, Span
from askwell.answers import Answer, Condition, TableQuery
from askwell.findings.quoting import LONGEST_QUOTATION

WHO = "Who holds the keys?"


def quotations(project):
    return [finding.citation.quotation for finding in project.findings.all()]


def edit(project, path, old, new):
    path.write_text(path.read_text().replace(old, new))
    project.rescan()


def test_an_answer_a_hit_and_a_passage_are_kept_with_their_places(project, folder, keep):
    findings, text = project.findings, project.document(str(folder / "lease.md")).text
    answer = findings.keep_answer(WHO, project.ask(WHO, reader=False).best, "Call him")
    hit = findings.keep_hit(project.search("consent", words_only=True), 0)
    passage = keep("The deposit")
    assert findings.all() == [answer, hit, passage]
    assert (answer.heading, answer.answer, answer.note) == (WHO, "Zorblat Quuxley", "Call him")
    assert [text[one.citation.start : one.citation.end] for one in findings.all()] == [
        "Zorblat Quuxley",
        "consent",
        "The deposit",
    ]
    assert (hit.title, passage.title) == ("consent", "Lease")
    assert "Pets need written consent." in hit.citation.quotation
    assert all(findings.place(one)[1].of(text) == one.citation.quotation for one in findings.all())


def test_a_hit_that_was_found_by_its_name_quotes_the_opening(project, folder):
    assert project.findings.keep_hit(project.search("file:sales"), 0).citation.quotation.startswith("Region\t")


def test_a_cell_is_kept_with_its_row_and_the_names_of_the_columns(keep):
    citation = keep("20", name="sales.csv").citation
    assert (citation.headers, citation.quotation) == ("Region\tProduct\tAmount", "South\tTea\t20")
    assert citation.mark.of(citation.quotation) == "20"


def test_a_fact_that_no_document_states_is_kept_with_its_basis(project):
    answer = Answer("Scotland", 0.9, (), origin="imported", basis="Glasgow located in Scotland")
    finding = project.findings.keep_answer("Where is Glasgow?", answer)
    assert (finding.state, finding.basis) == ("current", "Imported fact: Glasgow located in Scotland")
    with pytest.raises(AskwellError, match="No document states it"):
        project.findings.place(finding)


def test_keeping_again_adds_only_the_note(project, keep):
    first = keep("Pets", "Ask about cats")
    assert keep("Pets") == keep("Pets", "Ask about cats") == first
    assert keep("Pets", "cats").note == "Ask about cats\n\ncats"
    assert (len(project.findings), len(project.journal.steps())) == (1, 2)


def test_bad_input_is_refused_and_nothing_is_kept(project, folder, keep):
    findings, long = project.findings, Document("long", "word " * LONGEST_QUOTATION)
    answer = project.ask(WHO, reader=False).best
    edit(project, folder / "lease.md", "Zorblat", "Ann")
    for attempt, reason in [
        (lambda: findings.keep_passage(long, Span(0, len(long.text))), "at most 50,000"),
        (lambda: findings.keep_passage(long, Span(4, 5)), "is empty"),
        (lambda: findings.keep_answer(WHO, answer), "has changed since"),
        (lambda: findings.keep_hit(project.search("deposit", words_only=True), 5), "no result 6"),
        (lambda: keep("Pets", "x" * 100_001), "note has at most"),
        (lambda: findings.edit(7, note="x"), "no longer there"),
    ]:
        with pytest.raises(AskwellError, match=reason):
            attempt()
    assert (findings.all(), project.journal.steps()) == ([], [])


def test_each_change_is_one_step_to_undo(project, keep):
    findings, states = project.findings, [[]]
    for change in [
        lambda: keep("Pets"),
        lambda: keep("The tenant"),
        lambda: keep("keys"),
        lambda: findings.edit(findings.numbered(1).id, heading=" Animals\n", note="No\0cats\r\nor dogs"),
        lambda: findings.move(findings.numbered(3).id, 1),
        lambda: findings.remove(one.id for one in findings.all()[::2]),
    ]:
        change()
        states.append(findings.all())
    assert [(one.heading, one.note) for one in states[-1]] == [("Animals", "No cats\nor dogs")]
    findings.move(states[-1][0].id, 9)
    findings.edit(states[-1][0].id, heading="Animals")
    assert project.journal.next_steps()[0] == "Remove 2 findings"
    for state in reversed(states[:-1]):
        project.labels.undo()
        assert findings.all() == state
    while project.labels.redo():
        pass
    assert findings.all() == states[-1]


def test_any_run_of_moves_gives_the_order_that_a_list_would(project, keep):
    ids, chance = [keep(words).id for words in ("Lease", "tenant", "rent", "deposit", "Pets")], random.Random(1)
    always_between = [(2, 1)] * 70  # Which halves one gap until no number is left in it.
    with project.journal.step("Shuffle"):
        for source, target in always_between + [(chance.randrange(5), chance.randrange(5)) for _ in range(60)]:
            ids.insert(target, ids.pop(source))
            project.findings.move(ids[target], target + 1)
            assert [one.id for one in project.findings.all()] == ids


def test_a_finding_follows_its_words_through_edits_and_moves(project, folder, keep):
    keep("30 days")
    edit(project, folder / "lease.md", "# Lease\n", "# Lease\n\nNotice takes 30 days.\n")
    (folder / "lease.md").rename(folder / "signed.md")
    project.rescan()
    (finding,) = project.findings.all()
    document, span = project.findings.place(finding)
    assert (finding.state, finding.citation.document) == ("current", str(folder / "signed.md"))
    assert document.text[: span.end].endswith("the rent within 30 days")


@pytest.mark.parametrize(
    ("words", "name", "old", "new"),
    [
        ("30 days", "lease.md", "rent within 30", "rent within 60"),
        ("need written consent", "lease.md", "Pets need", "No pets need"),
        ("20", "sales.csv", "20", "200"),
    ],
)
def test_a_finding_whose_sentence_changed_says_so_and_keeps_its_quotation(project, folder, keep, words, name, old, new):
    kept = keep(words, name=name)
    edit(project, folder / name, old, new)
    assert project.findings.all() == [changed := replace(kept, state="changed")]
    assert changed.warning.startswith("The passage has changed")
    assert project.findings.place(changed)[0].name == str(folder / name)
    edit(project, folder / name, new, old)
    assert project.findings.all() == [kept]


def test_a_changed_passage_opens_where_its_like_is_now(project, folder, keep):
    keep("Pets need written consent.")
    edit(project, folder / "lease.md", "Pets need written", "Other terms apply. " * 50 + "Pets need no written")
    document, span = project.findings.place(project.findings.numbered(1))
    assert abs(span.start - document.text.index("Pets")) < 5


def test_lines_that_are_wrapped_otherwise_are_no_change(project):
    chance = random.Random(2)
    for number in range(25):
        words = [f"w{place}😀" for place in range(40)]
        before, after = ("".join(word + chance.choice([" ", "  ", "\u00a0"]) for word in words) for _ in range(2))
        first, *inner, last = sorted(chance.sample(range(40), 4))

        def span(text, first, last, words=words):
            return Span(text.index(words[first]), text.index(words[last]) + len(words[last]))

        project.library.put(document := Document(f"d{number}", before))
        kept = project.findings.keep_passage(document, span(before, first, last), pointed_at=span(before, *inner))
        project.library.put(Document(document.name, after := "An opening.\n\n" + after))
        now = project.findings.get(kept.id)
        assert (now.state, project.findings.place(now)[1]) == ("current", span(after, first, last))
        assert Span(now.citation.start, now.citation.end) == span(after, *inner)


def test_a_finding_outlives_its_document_and_knows_it_again(project, folder, keep):
    kept, text = keep("Pets need written consent."), (folder / "lease.md").read_text()
    (folder / "lease.md").unlink()
    project.rescan()
    assert project.findings.all() == [replace(kept, state="gone")]
    with pytest.raises(AskwellError, match="not in the project"):
        project.findings.place(project.findings.get(kept.id))
    (folder / "lease.md").write_text(text)
    project.rescan()
    assert project.findings.all() == [kept]


def test_findings_are_backed_up_and_restored_into_any_project(project, folder, keep, tmp_path):
    keep("Pets", "Ask")
    (folder / "lease.md").rename(folder / "signed.md")
    project.rescan()
    kept, path = project.findings.all(), project.backups.take()
    assert str(project.backups.all()[0]).endswith("1 finding")
    project.findings.remove([kept[0].id])
    assert (project.backups.restore(path).findings, project.findings.all()) == (1, kept)
    with Project(tmp_path / "other.askwell") as other:
        other.add(folder, wait=False)
        other.backups.restore(path)
        assert other.findings.all() == kept


def test_findings_are_recovered(project, keep, tmp_path):
    kept = [keep("Pets", "Ask")]
    project.close()
    project.path.write_bytes(bytes(16) + project.path.read_bytes()[16:])
    with Project(tmp_path / "new.askwell") as new:
        assert "With them came 1 finding." in str(new.recover(project.path))
        assert new.findings.all() == kept


def test_erasing_wipes_findings_from_the_project_its_history_and_its_backups(project, folder, keep):
    def holders():
        paths = [*folder.parent.glob("test.askwell*"), *folder.parent.glob("test.askwell-*/**/*")]
        return [path for path in paths if path.is_file() and re.search(b"(?i)zorblat|vexmoor", path.read_bytes())]

    keep("Zorblat Quuxley", "Lives in Vexmoor")
    dropped = keep("holds the keys")
    keep("20", name="sales.csv")
    project.backups.take()
    project.findings.remove([dropped.id])
    project.remove(folder / "lease.md")
    assert str(project.remnants()) == "2 findings" and holders()
    assert project.erase().findings == 2
    assert (holders(), quotations(project), project.backups.all()[0].findings) == ([], ["South\tTea\t20"], 1)
    while project.labels.undo():
        assert set(quotations(project)) <= {"South\tTea\t20"}


def test_a_computed_answer_keeps_its_query_and_rests_on_its_whole_table(project, folder):
    rows = "".join(f"|{name}|{number}|\n" for number, name in enumerate(["North", "South"] * 20))
    (path := folder / "stock.md").write_text(f"# Stock\n\n|Depot|Crates|\n|-|-|\n{rows}")
    project.rescan()
    query = TableQuery("sum", "Crates", (Condition("Depot", "=", ("South",)),))
    project.queries.correct(question := "How many crates are in the south?", str(path), 1, query)
    answer = project.ask(question, reader=False).best
    kept = project.findings.keep_answer(question, answer)
    assert (kept.answer, kept.basis) == ("400", "Computed: SUM Crates WHERE Depot = South")
    assert kept.citation.quotation.startswith("South\t1\nSouth\t3\n") and kept.citation.omission == "… and 8 more rows"
    edit(project, path, "# Stock", "# Stock in spring")
    document, span = project.findings.place(moved := project.findings.get(kept.id))
    assert (moved.state, span.of(document.text)) == ("current", "South\t1")
    edit(project, path, "Stock in spring", "Stock")
    edit(project, path, "|North|38|", "|South|38|")
    assert project.findings.get(kept.id).warning.startswith("The table has changed")
    with pytest.raises(AskwellError, match="has changed since"):
        project.findings.keep_answer(question, answer)
