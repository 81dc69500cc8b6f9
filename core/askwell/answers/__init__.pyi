from .model import (
    Answer as Answer,
    Answers as Answers,
    Evidence as Evidence,
    Outdated as Outdated,
    SubQuestion as SubQuestion,
    Verdict as Verdict,
)
