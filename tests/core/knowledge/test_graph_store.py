"""The graph's tables are reached only through `Graph`."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
OWNERS = ("core/askwell/knowledge/graph/", "core/askwell/store/schema/")
NOT_YET_MOVED = {
    "core/askwell/knowledge/extraction/entity_resolution.py",
    "core/askwell/maintenance/erasure.py",
    "core/askwell/maintenance/recovery.py",
}
GRAPH_SQL = re.compile(r"\b(FROM|JOIN|INTO|UPDATE)\s+(names|relations|mentions|claims|premises|mined)\b")
GRAPH_INSIDES = re.compile(r"graph(\.\w+)?\._\w|askwell\.knowledge\.graph(\.| import )sql\b")


def crossings(source):
    strings = (node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    found = [GRAPH_INSIDES.search(source), *(GRAPH_SQL.search(text) for text in strings if isinstance(text, str))]
    return [match[0] for match in found if match]


def test_no_other_module_has_sql_on_the_graph():
    files = [file for package in ("core", "desktop") for file in (ROOT / package).rglob("*.py")]
    found = {file.relative_to(ROOT).as_posix(): crossings(file.read_text(encoding="utf-8")) for file in files}
    assert {path for path in found if found[path] and not path.startswith(OWNERS)} == NOT_YET_MOVED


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
