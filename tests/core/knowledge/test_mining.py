import pytest

from askwell.errors import AskwellError, Cancelled
from askwell.spans import Span


def facts_of(project, name):
    facts = project.knowledge.browse.entity(name).facts
    return {(fact.head, fact.relation, fact.tail): fact for fact in facts if fact.confidence >= 0.5}


def test_a_pronoun_leads_to_the_right_birthplace(mined):
    facts = facts_of(mined, "Wesner")
    assert facts["Erik Wesner", "place of birth", "Raleigh"].source == "mined"
    assert ("Erik Wesner", "place of birth", "Poland") not in facts


def test_evidence_marks_both_ends_in_the_stored_text(mined):
    browse = mined.knowledge.browse
    (quotation,) = browse.support(browse.fact("Marie Curie", "born in", "Warsaw")).quotations
    text = mined.document(quotation.document).text
    assert [mark.of(text) for mark in quotation.marks] == ["She", "Warsaw"]
    assert text[quotation.start :].startswith(quotation.text)


def test_what_ask_reads_from_the_graph(mined):
    knowledge, document = mined.knowledge, mined.document("tesla")
    referents = knowledge.referents(mined.library.id_of("tesla"), Span(0, len(document.text)))
    assert [(span.of(document.text), name) for span, name in referents] == [("He", "Nikola Tesla")]
    assert knowledge.same_entity("NDI") == knowledge.same_entity("the Norland Data Institute") is not None
    assert knowledge.same_entity("Pierre Curie") != knowledge.same_entity("Marie Curie")
    assert knowledge.same_entity("Nobody") is None
    researcher, banker, unknown = knowledge.kinds(["Ada Quill", "John Morgan", "Nobody"], "researcher")
    assert (researcher > 0.5, banker, unknown) == (True, 0, 0)
    assert knowledge.kinds(["Niels Bohr"], "scientist")[0] > 0.5


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Where was Erik Wesner born?", "Raleigh"),
        ("Who was born in Warsaw?", "Marie Curie"),
        ("Who financed Wardenclyffe Tower?", "John Morgan"),
        ("When did Tesla die?", "1943"),
        ("What is the capital of Peru?", None),
    ],
)
def test_facts_answer_questions(mined, question, expected):
    answers = mined.knowledge.answers_to(mined.analyze(question))
    assert (answers[0].text if answers else None) == expected
    for document, span in answers[0].evidence if answers else ():
        assert span.of(mined.library.get(document).text) in expected


def test_answers_keep_to_the_documents_given(mined):
    analysis = mined.analyze("Where was Erik Wesner born?")
    assert mined.knowledge.answers_to(analysis, [mined.library.id_of("tesla")]) == []


def test_what_a_person_says_outlasts_mining(mined):
    knowledge = mined.knowledge
    knowledge.curate.judge("Wesner", "born in", "Raleigh", False)
    knowledge.curate.judge("Marie Curie", "is a", "physicist", True)
    knowledge.curate.merge("John Morgan", "Niels Bohr")
    knowledge.curate.split("NDI")
    knowledge.curate.label("Warsaw", "Birth  Town")
    assert not knowledge.is_mined
    knowledge.mine()
    assert knowledge.browse.fact("Erik Wesner", "place of birth", "Raleigh").verdict is False
    assert all(fact.tail != "Raleigh" or fact.relation != "place of birth" for fact in knowledge.browse.proposals())
    assert "Raleigh" not in [one.text for one in knowledge.answers_to(mined.analyze("Where was Erik Wesner born?"))]
    assert knowledge.same_entity("John Morgan") == knowledge.same_entity("Niels Bohr")
    assert knowledge.same_entity("NDI") != knowledge.same_entity("Norland Data Institute")
    assert ("birth town", 1, "labelled") in knowledge.browse.entity("Warsaw").types
    assert "Copenhagen" in [entity.name for entity in knowledge.browse.entities("birth town")]
    knowledge.curate.judge("Erik Wesner", "place of birth", "Raleigh", None)
    assert "Raleigh" in [one.text for one in knowledge.answers_to(mined.analyze("Where was Erik Wesner born?"))]


def test_facts_go_with_their_document(mined):
    mined.knowledge.curate.judge("Niels Bohr", "born in", "Copenhagen", True)
    mined.remove(["wesner", "bohr"])
    assert mined.knowledge.browse.entities("Wesner") == []
    assert list(facts_of(mined, "Niels Bohr")) == [("Niels Bohr", "place of birth", "Copenhagen")]
    mined.knowledge.mine()
    with pytest.raises(AskwellError, match="nothing named"):
        mined.knowledge.browse.entity("Erik Wesner")


def test_a_few_examples_teach_a_relation_and_a_stop_loses_nothing(mined, write_jsonl):
    people = [
        "Anna Berg",
        "Carl Dahl",
        "Eva Falk",
        "Gustav Holm",
        "Ida Jansen",
        "Karl Lund",
        "Mona Nord",
        "Olaf Persson",
    ]
    pairs = list(zip(people[::2], people[1::2], strict=True))
    texts = [f"{one} tutored {other} in Bergen." for one, other in pairs] + ["Rita Sand sued Tom Ulven in Bergen."]
    mined.add(write_jsonl("more.jsonl", [{"id": f"more-{n}", "text": text} for n, text in enumerate(texts)]))
    knowledge = mined.knowledge
    assert knowledge.browse.counts().unmined == len(texts)
    for one, other in pairs[:3]:
        knowledge.curate.judge(one, "mentor of", other, True)
    before = mined.store.rows("SELECT id FROM claims WHERE origin = 4")

    def stop(activity, done, total):
        if activity == "Matching names":
            raise Cancelled

    with pytest.raises(Cancelled):
        knowledge.mine(stop)
    assert not knowledge.is_mined
    assert knowledge.browse.entity("Rita Sand").mentions == 1
    knowledge.mine()
    proposed = [(fact.head, fact.tail) for fact in knowledge.browse.proposals("mentor of") if fact.confidence >= 0.5]
    assert proposed[0] == pairs[3]
    assert ("Rita Sand", "Tom Ulven") not in proposed
    assert mined.store.rows("SELECT id FROM claims WHERE origin = 4") == before, "Only new documents are read."
    assert ("Erik Wesner", "place of birth", "Raleigh") in facts_of(mined, "Wesner")
