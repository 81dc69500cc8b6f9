"""A small collection to try Askwell on, with questions that it answers."""

from pathlib import Path

import askwell_resources

FOLDER = Path(askwell_resources.__file__).parent / "sample"
QUESTIONS = (
    "Who designed the Analytical Engine?",
    "When was Voyager 1 launched?",
    "Can I take photographs in the galleries?",
    "How do I book a school visit?",
    "How much is a student ticket for the planetarium?",
    "When is the spring lecture?",
    "Who leads the sourdough baking workshop?",
    "What is the average fee of the workshops?",
    "Which planet has the largest diameter?",
    "Why does the Eiffel Tower grow in summer?",
)
