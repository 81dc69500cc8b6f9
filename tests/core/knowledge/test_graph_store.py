"""The graph's tables are reached only through `Graph`."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
OWNERS = ("core/askwell/knowledge/graph/", "core/askwell/store/schema/")
GRAPH_SQL = re.compile(r"\b(FROM|JOIN|INTO|UPDATE)\s+(names|relations|mentions|claims|premises|mined)\b")
GRAPH_INSIDES = re.compile(r"(?<![a-z])graph(\.\w+)?\._\w|askwell\.knowledge\.graph(\.| import )sql\b")


def crossings(source):
    strings = (node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    found = [GRAPH_INSIDES.search(source), *(GRAPH_SQL.search(text) for text in strings if isinstance(text, str))]
    return [match[0] for match in found if match]


def test_no_other_module_has_sql_on_the_graph():
    files = [file for package in ("core", "desktop") for file in (ROOT / package).rglob("*.py")]
    found = {file.relative_to(ROOT).as_posix(): crossings(file.read_text(encoding="utf-8")) for file in files}
    assert {path for path in found if found[path] and not path.startswith(OWNERS)} == set()


@pytest.mark.parametrize(
    "source",
    [
        'store.rows(f"SELECT id FROM claims WHERE {condition}")',
        "self.graph._store.rows(query)",
        'graph.facts._where("c.origin < 2")',
        "from askwell.knowledge.graph.sql import CLAIMS",
    ],
)
def test_a_crossing_is_noticed(source):
    assert crossings(source)


def test_the_documents_that_mention_a_name(mined):
    mentions, id_of = mined.knowledge.graph.mentions, mined.library.id_of
    assert mentions.documents("WARSAW") == {id_of("curie"), id_of("warsaw")}
    assert mentions.documents("Atlantis") == set()
    mined.remove("warsaw")
    assert mentions.documents("Warsaw") == {id_of("curie")}


def test_what_is_kept_between_questions_follows_the_graph(mined):
    knowledge, question = mined.knowledge, mined.analyze("Who is the godparent of Marie Curie?")
    description = "gizmo that does not upset the stomach"
    assert (knowledge.answers_to(question), knowledge.implied(description)) == ([], {})
    knowledge.curate.judge("Marie Curie", "godparent", "Niels Bohr", True)
    knowledge.curate.label("Tylenol", "gizmo")
    assert [answer.text for answer in knowledge.answers_to(question)] == ["Niels Bohr"]
    assert list(knowledge.implied(description)) == ["tylenol"]


def test_proposals_do_not_compare_every_guess_with_every_given_fact(project, tmp_path):
    (tmp_path / "known.csv").write_text("".join(f"Town {n},lies by,Lake {n}\n" for n in range(1000)))
    project.knowledge.import_facts(tmp_path / "known.csv")
    graph = project.knowledge.graph
    known = [fact.ids for fact in graph.facts.all()]
    graph.claims.add_inferred((ids, 0.5, "", ()) for ids in [known[0], *(ids[::-1] for ids in known)])
    thousands_of_steps = []
    with project.store.transaction() as db:
        db.conn.set_progress_handler(lambda: thousands_of_steps.append(1), 1000)
        proposed = project.knowledge.browse.proposals(limit=2000)
        db.conn.set_progress_handler(None, 0)
    assert {fact.ids for fact in proposed} == {ids[::-1] for ids in known}
    assert len(thousands_of_steps) < 1000
