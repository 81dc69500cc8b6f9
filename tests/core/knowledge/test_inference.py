import json

import numpy as np

from askwell.knowledge.inference.link_prediction import Inferred, save
from askwell.knowledge.inference.path_ranking import rank_links
from askwell.knowledge.inference.random_walks import Walks
from askwell.knowledge.inference.type_propagation import spread_labels
from askwell.progress import silent

NO_EDGES = np.empty((0, 3), np.int64)


def test_walk_probabilities_split_evenly():
    walks = Walks(np.array([[0, 1, 1], [0, 1, 2], [1, 2, 3], [2, 2, 3], [2, 2, 4]]), 5)
    found = dict(walks.probabilities(np.array([0]), [(2, 4), (2, 3)]))
    assert found[0].toarray().tolist() == [[0, 0, 0, 0.75, 0.25]]
    assert found[1].toarray().tolist() == [[1, 0, 0, 0, 0]]


def test_a_missing_fact_is_inferred_explained_and_exported(askwell, askwell_json, project, tmp_path):
    rows = [f"Town {town},lies within,Land {town % 5}" for town in range(20)]
    rows += [f"Person {person},home town,Town {person % 20}" for person in range(60)]
    rows += [f"Person {person},homeland,Land {person % 5}" for person in range(1, 60)]
    (tmp_path / "known.csv").write_text("\n".join(rows))
    askwell_json("facts", "import", tmp_path / "known.csv")
    askwell_json("facts", "mine")
    askwell_json("facts", "export", tmp_path / "out.jsonl", "--min-confidence", 0.5)
    exported = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    inferred = [(fact["head"], fact["relation"], fact["tail"]) for fact in exported if fact["source"] == "inferred"]
    assert inferred == [("Person 0", "homeland", "Land 0")]
    _, out, _ = askwell("facts", "why", "Person 0", "homeland", "Land 0")
    assert "Inferred, not stated" in out
    assert "Person 0 — home town → Town 0; Town 0 — lies within → Land 0" in out
    (answer,) = project.knowledge.answers_to(project.analyze("What is the homeland of Person 0?"))
    assert (answer.text, answer.source) == ("Land 0", "inferred")
    assert "inferred from" in answer.reason

    askwell_json("facts", "forget", "known.csv")
    assert askwell_json("facts", "status")[0]["inferred"] == 0


def test_an_inferred_fact_goes_with_a_document_that_it_rests_on(mined):
    graph = mined.knowledge.graph
    ids = (
        graph.names.entity("Marie Curie"),
        graph.relations.add({"homeland": "homeland"})["homeland"],
        graph.names.entity("Poland"),
    )
    premises = {0: {mined.library.id_of("curie"), mined.library.id_of("warsaw")}}
    save(graph, Inferred(np.array([ids]), np.array([0.9]), [""], premises), silent)
    assert graph.facts.get(ids).source == "inferred"
    mined.remove("warsaw")
    assert graph.facts.get(ids) is None


def test_edges_from_text_bring_back_a_fact():
    edges = np.array([[person, 2, 100 + person] for person in range(30)])
    facts = edges[1:] * [1, 0, 1] + [0, 1, 0]
    (links,) = rank_links(facts, edges, 0.5)
    assert (links.heads.tolist(), links.tails.tolist()) == ([0], [100])
    assert links.paths[links.reasons[0, 0]] == (4,)


def test_a_dense_graph_gets_its_hidden_links_back():
    """Each of 40 entities is linked to every member of the next of 4 groups."""
    facts = np.array([[a, r, b] for r in (1, 2) for a in range(40) for b in range(40) if (a + r) % 4 == b % 4])
    hidden, known = np.split(np.random.default_rng(0).permutation(facts), [30])
    found = {
        (head, links.relation, tail)
        for links in rank_links(known, NO_EDGES, 0.5)
        for head, tail in zip(links.heads.tolist(), links.tails.tolist(), strict=True)
    }
    assert found == set(map(tuple, hidden.tolist()))


def test_types_spread_to_entities_with_like_roles():
    people, towns = range(1, 7), range(11, 17)
    edges = np.array([[person, 1, town] for person, town in zip(people, towns, strict=True)])
    spread = {id: type for id, (type, _) in spread_labels(edges, {1: "person", 11: "town"}).items()}
    assert spread == dict.fromkeys(people[1:], "person") | dict.fromkeys(towns[1:], "town")
