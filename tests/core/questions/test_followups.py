import pytest
from hypothesis import given, settings, strategies as st

from askwell.errors import AskwellError
from askwell.questions.analysis import Turn
from askwell.questions.followups.rewriting import STRATEGIES, readings, resolve, topic

HAMLET = [Turn("Who wrote Hamlet?", "William Shakespeare")]
MARRIAGE = [Turn("Who did he marry?", "Marie Curie")]
ALBUM = [Turn("What was their first album?", "Bleach")]
LOO = [Turn("Who invented toilets?"), Turn("Why do plumbers prefer copper pipes in cold climates?")]
CAPITAL = [Turn("What is the capital of Peru?", "Lima")]


@pytest.mark.parametrize(
    ("question", "target", "history", "resolved"),
    [
        ("When was he born?", None, HAMLET, "When was William Shakespeare born?"),
        ("When was it written?", None, HAMLET, "When was Hamlet written?"),
        ("Where was she born?", "Pierre Curie", MARRIAGE, "Where was Marie Curie born?"),
        ("When did he die?", "Pierre Curie", MARRIAGE, "When did Pierre Curie die?"),
        ("Who was her father?", "Ada Lovelace", [], "Who was Ada Lovelace's father?"),
        ("Who taught her?", "Ada Lovelace", [], "Who taught Ada Lovelace?"),
        ("What do they eat?", None, [Turn("Where do sea otters live?", "the Pacific")], "What do sea otters eat?"),
        ("When was the band formed?", "Nirvana (band)", [], "When was Nirvana formed?"),
        ("When was the album released?", "Nirvana", ALBUM, "When was Bleach released?"),
        ("Who produced it?", "Nirvana", ALBUM, "Who produced Bleach?"),
        ("Where was Durst born?", "Fred Durst", [], "Where was Fred Durst born?"),
        ("What is its population?", None, CAPITAL, "What is Lima's population?"),
        ("Who lives there?", None, [Turn("Where is the Louvre?", "Paris")], "Who lives in Paris?"),
        ("What about Spain?", None, CAPITAL, "What is the capital of Spain?"),
        ("And in 1970?", None, [Turn("Who won the cup in 1966?")], "Who won the cup in 1970?"),
        ("Who ruled it that year?", None, [Turn("When did Rome burn?", "1527")], "Who ruled Rome in 1527?"),
        ("What did it pass?", None, [Turn("When was Voyager 1 launched?", "1977")], "What did Voyager 1 pass?"),
        ("What are the symptoms?", None, [Turn("What is Lyme disease?")], "What are the symptoms of Lyme disease?"),
        ("Who else did he marry?", "Pierre Curie", MARRIAGE, "Who else did Pierre Curie marry besides Marie Curie?"),
        ("When did she die?", None, [Turn("Who is Ada Lovelace?", "a mathematician")], "When did Ada Lovelace die?"),
        ("where is it", None, [Turn("how do i reset the router", "hold the button")], "where is the router"),
        ("Is it shy?", None, [Turn("How many arms does an octopus have?", "eight")], "Is an octopus shy?"),
        ("when did she die", None, [Turn("who is marie curie", "a chemist")], "when did marie curie die"),
        ("Why?", None, [Turn("When did Rome fall?", "476")], "Why did Rome fall?"),
        ("and when", None, HAMLET, "When did William Shakespeare write Hamlet?"),
        ("What came before them?", "toilets", LOO, "What came before toilets?"),
        ("Who founded the College?", "US Electoral College", [], "Who founded US Electoral College?"),
        ("How tall is it?", "Nirvana", [*ALBUM, Turn("Where is Big Ben?", "London")], "How tall is Big Ben?"),
    ],
)
def test_references_are_resolved(question, target, history, resolved):
    sure, possible = readings(question, target, history)
    assert (possible or sure) == resolved
    assert resolve(question, target, history) == sure


LYME = [Turn("What is Lyme disease?")]


@pytest.mark.parametrize(
    ("question", "resolved"),
    [
        ("Is it treatable?", "Is Lyme disease treatable?"),
        ("What is the first sign of it?", "What is the first sign of Lyme disease?"),
        ("What year was it discovered?", "What year was Lyme disease discovered?"),
        ("What about malaria?", "What is malaria?"),
    ],
)
def test_a_question_that_cannot_stand_is_surely_rewritten(question, resolved):
    assert readings(question, None, LYME) == (resolved, None)


@pytest.mark.parametrize(
    "question",
    [
        "What are the side effects?",
        "When is the final exam?",
        "Does it matter if I am late?",
        "What does it say about pets?",
        "I lost my badge. How do I replace it?",
        "Which team lost their first game?",
        "How many guests were there on Friday?",
        "Is this course hard?",
    ],
)
def test_a_question_that_could_stand_is_asked_as_typed(question):
    assert readings(question, None, LYME)[0] == question


def test_a_doubtful_reading_is_only_offered_unless_a_topic_is_set():
    question, rewritten = "What are the symptoms?", "What are the symptoms of Lyme disease?"
    assert readings(question, None, LYME) == (question, rewritten)
    assert readings(question, "Lyme disease", LYME) == (rewritten, None)
    assert readings(question, None) == (question, None)


def test_an_ellipsis_does_not_repeat_a_doubtful_reading():
    history = [*LYME, Turn("What was the budget in 2019?")]
    assert readings("And in 2020?", None, history)[0] == "What was the budget in 2020?"


@pytest.mark.parametrize(
    "question",
    [
        "Who invented the telephone?",
        "What is photosynthesis?",
        "How do bees fly?",
        "On what date did Luther die?",
        "How long does it take to boil an egg?",
        "When did Ada Lovelace publish her notes?",
        "What is the Belem Tower and why is it important?",
        "Is there life on Mars?",
        "tesla death year",
        "What does the -k flag do?",
        "what is the capital of peru",
        "When did Nirvana split up?",
    ],
)
def test_a_question_that_stands_alone_is_left_as_it_is(question):
    assert resolve(question, "Nirvana", ALBUM) == question


def test_the_simpler_strategies():
    assert resolve("Who was their drummer?", "Nirvana", (), "append") == "Who was their drummer? Nirvana"
    assert resolve("Who was their drummer?", "Nirvana", (), "pronouns") == "Who was Nirvana's drummer?"
    with pytest.raises(AskwellError, match="append, pronouns, resolve"):
        resolve("Who?", "Nirvana", (), "guess")


def test_the_topic_follows_the_conversation():
    history = [Turn("What is royal jelly?"), Turn("Is it healthy?")]
    assert (topic([]), topic(history)) == (None, "royal jelly")
    assert topic([*history, Turn("Where is Timbuktu?")]) == "Timbuktu"


WORDS = [
    "what about",
    "and",
    "he",
    "it",
    "their",
    "there",
    "this",
    "the",
    "Oslo",
    "band",
    "year",
    "else",
    "why",
    "did",
    "?",
    "1990",
    "(",
    " ",
]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(TEXTS.filter(str.strip), st.none() | TEXTS, st.lists(st.builds(Turn, TEXTS, st.none() | TEXTS), max_size=2))
def test_any_conversation_gives_a_question(question, target, history):
    assert all(resolve(question, target, history, strategy).strip() for strategy in STRATEGIES)
