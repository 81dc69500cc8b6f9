from askwell import Verdict

BIRTHPLACE = "Where was Ivo Brandt born?"


def import_facts(project, tmp_path, *rows):
    (tmp_path / "facts.csv").write_text("\n".join(["head,relation,tail", *rows]))
    project.knowledge.import_facts(tmp_path / "facts.csv")


def test_an_imported_fact_answers_what_no_document_states(filled, tmp_path):
    assert not filled.ask(BIRTHPLACE).answered
    import_facts(filled, tmp_path, "Ivo Brandt,born in,Graz")
    best = filled.ask(BIRTHPLACE).best
    assert (best.text, best.origin, best.evidence) == ("Graz", "imported", ())
    assert best.citation == "Graz\nImported fact: Ivo Brandt — born in → Graz"
    assert not filled.ask(BIRTHPLACE, within="quill").answered


def test_an_answer_from_a_fact_can_be_judged(filled, tmp_path):
    import_facts(filled, tmp_path, "Ivo Brandt,born in,Graz")
    filled.labels.judge(BIRTHPLACE, Verdict.on(filled.ask(BIRTHPLACE).best, right=True))
    assert filled.ask(BIRTHPLACE).best.verdict is True
    filled.labels.judge(BIRTHPLACE, Verdict.on(filled.ask(BIRTHPLACE).best, right=False))
    assert not filled.ask(BIRTHPLACE).answered


def test_a_fact_backs_the_answer_that_the_text_gives(filled, tmp_path):
    import_facts(filled, tmp_path, "Edgar Quill,born in,Porto")
    found = filled.ask("Where was Edgar Quill born?")
    assert [one.text for one in found.answers].count("Porto") == 1
    assert (found.best.evidence[0].document, found.best.why[-1].stage) == ("quill", "Facts")


def test_a_sentence_that_says_he_answers_for_the_name(project, write_jsonl):
    text = (
        "Anton Velde was an engineer. He studied bridges for many years. The work was slow and poorly paid. "
        "Few of the drawings survive. He sold the patent for $9,000."
    )
    other = "Karl Moser was a chemist. The years were hard. Little was written down. He sold the patent for $2,500."
    project.add(write_jsonl("people.jsonl", [{"id": "a", "text": text}, {"id": "b", "text": other}]))
    question = "For how much did Velde sell the patent?"
    before = project.ask(question).answers[0]
    project.knowledge.mine()
    after = project.ask(question).best
    assert "9,000" in after.text
    assert after.features["overlap: with title"] > before.features["overlap: with title"]


def test_a_name_that_the_documents_call_a_researcher_is_preferred(project, write_jsonl):
    texts = [
        "WHIRL was built with help from Dana Orlov.",
        "WHIRL was built with help from Imre Kovat.",
        "Researchers such as Imre Kovat gave talks. Imre Kovat is a researcher.",
        "Dana Orlov is a banker.",
    ]
    project.add(write_jsonl("whirl.jsonl", [{"id": n, "text": text} for n, text in enumerate(texts)]))
    project.knowledge.mine()
    assert project.ask("Which researcher built WHIRL?").answers[0].text == "Imre Kovat"
    assert project.ask("Which banker built WHIRL?").answers[0].text == "Dana Orlov"


def test_aliases_are_one_answer(project, write_jsonl):
    texts = [
        "The Northern Ferry Authority (NFA) was set up in 1950.",
        "The Holm tunnel is run by the Northern Ferry Authority.",
        "Today the NFA runs the Holm tunnel.",
    ]
    project.add(write_jsonl("tunnel.jsonl", [{"id": n, "text": text} for n, text in enumerate(texts)]))
    project.knowledge.mine()
    best = project.ask("Who runs the Holm tunnel?").best
    assert {text.removeprefix("the ") for text in best.spellings} >= {"NFA", "Northern Ferry Authority"}
    assert not best.conflicts
