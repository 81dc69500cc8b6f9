import pytest
from hypothesis import given, settings, strategies as st

from askwell.questions.analysis import FORMS, Correction
from askwell.questions.analyzer import Analyzer
from askwell.spans import Span
from training.questions_forms import written_forms


@pytest.fixture(scope="module")
def analyzer():
    return Analyzer.shipped()


@pytest.mark.parametrize(
    ("question", "form"),
    [
        ("What is the total of invoice 93?", "fact"),
        ("How many moons does Mars have?", "fact"),
        ("What is the largest city in Chile?", "fact"),
        ("locker rental price", "fact"),
        ("Is the interview by phone or in person?", "fact"),
        ("Can you tell me where the post room is?", "fact"),
        ("Do you know who wrote the memo?", "fact"),
        ("do interns get a laptop", "yes-no"),
        ("Do you know if the lift is working?", "yes-no"),
        ("Are there any rules or limits for gifts?", "yes-no"),
        ("I joined in April. Can I take a week off?", "yes-no"),
        ("how do i order business cards", "passage"),
        ("What does the contract say about liability?", "passage"),
        ("What happens if the goods are faulty?", "passage"),
        ("What are the requirements for the job?", "list"),
        ("List the exceptions", "list"),
        ("gas vs electric", "comparison"),
        ("Which is lighter, the steel frame or the carbon one?", "comparison"),
        ("What is the average cost of the repairs?", "table"),
        ("What was the change in profit from 2020 to 2021?", "table"),
    ],
)
def test_the_form_of_a_question_that_did_not_train(analyzer, question, form):
    assert question not in {label.question for label in written_forms()}
    analysis = analyzer.analyze(question)
    assert (analysis.form, analysis.form_probabilities[0][0]) == (form, form)
    assert sum(dict(analysis.form_probabilities)[name] for name in FORMS) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    "marked",
    [
        "I moved in last May. [How much is the rent?]",
        "[Which city is it in?] I need to book a train.",
        "i lost my pass [how much is a new one]",
        "The printer is jammed, [who do I call?]",
        "I don't know what it costs. We leave at 5 p.m. [Which bus should we take?]",
        "[Who was Public Enemy No. 1?]",
        "[After Rome fell, who ruled Italy?]",
        '[Who said "I came. Who saw?" in the play?]',
        "[I want to know who my manager is]",
        "[Where in Peru is Cusco?]",
    ],
)
def test_the_part_that_asks_is_read_as_if_it_stood_alone(analyzer, marked):
    start, end = marked.index("["), marked.index("]") - 1
    question = marked.replace("[", "").replace("]", "")
    whole, alone = analyzer.analyze(question), analyzer.analyze(question[start:end])
    assert whole.asked == Span(start, end)
    assert (whole.informer, whole.answer_type) == (alone.informer.shifted(start), alone.answer_type)
    assert analyzer.predict(analyzer.pool([question])).readings() == [Correction(whole.informer, whole.answer_type)]


def test_the_situation_still_gives_ground_constants_and_can_hold_a_corrected_informer(analyzer):
    question, city = "I need the city for the Zentrix conference. Where is it?", Span(11, 15)
    assert "Zentrix" in [span.of(question) for span in analyzer.analyze(question).ground_constants]
    said = Correction(city, "LOC:city", (Span(24, 31),))
    assert analyzer.analyze(question, said).lexical_type == "city"
    assert all(analyzer.adapted([(question, said)]).adapters[name].weights for name in ("spans", "types", "ground"))


@pytest.mark.parametrize(
    ("question", "sides"),
    [
        ("What is the difference between a lease and a licence?", ["a lease", "a licence"]),
        ("tea vs. coffee", ["tea", "coffee"]),
        ("How does Leeds compare with York on price?", ["Leeds", "York"]),
        ("I commute. Which is cheaper, the tram or the bus?", ["the tram", "the bus"]),
        ("Compare Oslo, Bergen and Malmo", ["Oslo", "Bergen", "Malmo"]),
        ("Is steel or carbon lighter?", ["steel", "carbon"]),
        ("How do the two plans compare?", []),
    ],
)
def test_the_sides_of_a_comparison(analyzer, question, sides):
    assert [side.of(question) for side in analyzer.analyze(question, Correction(form="comparison")).sides] == sides
    assert analyzer.analyze(question, Correction(form="fact")).sides == ()


def test_corrected_forms_teach_similar_questions_and_survive_storage(analyzer):
    taught = [(f"What is the status of {name}?", Correction(form="passage")) for name in ("the audit", "my claim")]
    similar, other = "What is the status of the merger?", "What is the capital of Peru?"
    assert analyzer.analyze(similar).form == "fact"
    adapted = analyzer.adapted(taught)
    for one in adapted, analyzer.with_adapter(adapted.adapter_arrays()):
        assert (one.analyze(similar).form, one.analyze(other).form) == ("passage", "fact")
    assert adapted.adapted([]).analyze(similar).form == "fact"


WORDS = "I my can you tell me is it or and vs . ? , : between more than how compare with if check hi who 😀 \n"


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(WORDS.split(" ")), min_size=1, max_size=10).map(" ".join).filter(str.strip))
def test_any_text_has_a_part_that_asks_with_the_informer_and_the_sides_in_it(analyzer, question):
    analysis = analyzer.analyze(question, Correction(form="comparison"))
    for span in analysis.informer, *analysis.sides:
        assert 0 <= analysis.asked.start <= span.start < span.end <= analysis.asked.end <= len(question)
