"""A small collection to try Askwell on, with questions that it answers."""

from pathlib import Path

import askwell_resources

FOLDER = Path(askwell_resources.__file__).parent / "sample"
QUESTIONS = (
    "Who designed the Analytical Engine?",
    "When was Voyager 1 launched?",
    "How many hearts does an octopus have?",
    "On which island was the Endurance crew rescued?",
    "Why does the Eiffel Tower grow in summer?",
    "What is the diameter of Mars?",
    "Which chemical makes bread rise?",
    "What is a cartouche?",
)
