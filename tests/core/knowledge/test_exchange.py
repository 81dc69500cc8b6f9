import json
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings, strategies as st

from askwell.errors import AskwellError
from askwell.knowledge.graph.exchange import FORMATS, read_triples
from askwell.knowledge.model import Fact, Origin

TRIPLES = [("Zoë Ray", "born_in", "Paris, Texas"), ("Acme", "founded in", "1999")]


def exported(project, path):
    project.knowledge.export_facts(path)
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.csv", 'head,relation,tail\nZoë Ray,born_in,"Paris, Texas"\nAcme,founded in,1999\n', "utf-8-sig"),
        ("a.tsv", "Zoë Ray\tborn_in\tParis, Texas\r\n\r\nAcme\tfounded in\t1999", "utf-16"),
        (
            "a.csv",
            "My facts\n\nObject;Subject;Predicate\nParis, Texas;Zoë Ray;born_in\n1999; Acme ;founded in",
            "utf-8",
        ),
        ("a.tsv", "From\tRelation\tTo\nZoe\u0308 Ray\tborn_in\tParis, Texas\nAcme\0\tfounded in\t1999", "utf-8"),
        ("a.txt", "My facts\nZoë Ray|born_in|Paris, Texas\nAcme|founded in|1999\n", "utf-8"),
        (
            "a.jsonl",
            '{"head": "Zoë Ray", "relation": "born_in", "tail": "Paris, Texas"}\n'
            '{"Head": "Acme", "Relation": "founded in", "Tail": 1999}',
            "utf-8",
        ),
    ],
)
def test_a_table_as_people_save_it(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_triples(tmp_path / name) == (TRIPLES, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,c\nd,e,\n", "line 2 has no tail"),
        ("a,b,c,d\n", "line 1 has more than three cells"),
        ("head,relation,tail\n", "holds no facts"),
        (f"a,b,{'c' * 1001}", "more than 1,000 characters"),
    ],
)
def test_a_bad_table_adds_nothing(project, tmp_path, text, message):
    (tmp_path / "bad.csv").write_text(text)
    with pytest.raises(AskwellError, match=message):
        project.knowledge.import_facts(tmp_path / "bad.csv")
    assert project.knowledge.is_empty


def test_importing_twice_adds_nothing_and_names_are_kept(project, tmp_path):
    (tmp_path / "a.tsv").write_text("\n".join(map("\t".join, TRIPLES)), encoding="utf-8")
    reports = [project.knowledge.import_facts(tmp_path / "a.tsv") for _ in range(2)]
    assert [(report.added, report.known) for report in reports] == [(2, 0), (0, 2)]
    rows = sorted(tuple(fact.values()) for fact in exported(project, tmp_path / "out.jsonl"))
    assert rows == sorted((*triple, 1, "imported") for triple in TRIPLES)


def test_guesses_in_an_export_do_not_come_back_as_known(mined, tmp_path):
    mined.knowledge.curate.judge("Niels Bohr", "born in", "Copenhagen", True)
    mined.knowledge.curate.judge("Marie Curie", "born in", "Warsaw", False)
    count = mined.knowledge.export_facts(tmp_path / "out.csv")
    assert read_triples(tmp_path / "out.csv") == ([("Niels Bohr", "place of birth", "Copenhagen")], count - 1)
    assert "Marie Curie,place of birth,Warsaw" not in (tmp_path / "out.csv").read_text(encoding="utf-8")


def test_the_project_is_not_overwritten(project):
    with pytest.raises(AskwellError, match="it is a project"):
        project.knowledge.export_facts(project.path)


names = st.text("ab=<&\">\\',;|é😀 ", min_size=1, max_size=8).map(lambda text: " ".join(text.split())).filter(bool)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(names, names, names)
def test_any_name_survives_each_format(tmp_path_factory, head, relation, tail):
    folder = tmp_path_factory.mktemp("formats")
    for format, write in FORMATS.items():
        write([Fact(head, relation, tail, 1.0, Origin.IMPORTED, None, (1, 1, 2))], folder / f"facts.{format}")
    for format in ("jsonl", "csv"):
        assert read_triples(folder / f"facts.{format}") == ([(head, relation, tail)], 0)
    data = ElementTree.parse(folder / "facts.graphml").iterfind(".//{*}data")
    assert [element.text for element in data] == [head, tail, relation, "1.0", "imported"]
    lines = (folder / "facts.turtle").read_text(encoding="utf-8").splitlines()
    labels = [json.loads(line.split(" rdfs:label ")[1][:-2]) for line in lines if " rdfs:label " in line]
    assert labels == [head, relation, tail]
