"""Rewriting a follow-up question so that it stands alone, by one of three strategies."""

import re
from collections.abc import Callable, Sequence

from askwell.errors import AskwellError
from askwell.language.text.words import PRONOUNS
from askwell.questions.analysis import Turn
from askwell.questions.followups.references import rewritten, standing_for
from askwell.questions.followups.salience import Conversation
from askwell.questions.syntax.parsing import check, tokenize

DEFAULT_STRATEGY = "resolve"


def resolve(question: str, target: str | None, history: Sequence[Turn] = (), strategy: str = DEFAULT_STRATEGY) -> str:
    """The question standing alone, given the conversation's topic (if one is set) and its earlier turns."""
    if strategy not in STRATEGIES:
        raise AskwellError(f"There is no follow-up strategy “{strategy}”. Choose from: {', '.join(STRATEGIES)}.")
    target = _plain(target)
    return STRATEGIES[strategy](check(question), target, history) if target or history else question


def readings(question: str, target: str | None, history: Sequence[Turn] = ()) -> tuple[str, str | None]:
    """The sure reading, to ask; and any other that is possible, to prefer only if it finds a clearly better answer.

    The sure one is the question as typed, unless that cannot stand. Under a `target` the person has said that their
    questions belong together, so nothing is in doubt.
    """
    sure = resolve(question, target, history)
    possible = Conversation(None, history).resolve(question)[0] if history and not _plain(target) else sure
    return sure, None if possible in (sure, question) else possible


def topic(history: Sequence[Turn]) -> str | None:
    """What a conversation is now about, to show while the user has set no topic."""
    subject = Conversation(None, history).subject
    return subject.text if subject else None


def _plain(target: str | None) -> str | None:
    """Without the note that tells titles apart, as in "Nirvana (band)"."""
    return re.sub(r" \([^()]*\)$", "", check(target.strip())) if target and target.strip() else None


def _append_topic(question: str, target: str | None, history: Sequence[Turn]) -> str:
    target = target or topic(history)
    return f"{question} {target}" if target else question


def _replace_pronouns(question: str, target: str | None, history: Sequence[Turn]) -> str:
    target = target or topic(history)
    pronouns = [token for token in tokenize(question) if token.text.lower() in PRONOUNS]
    return rewritten(question, {token.span: standing_for(token, target) for token in pronouns}) if target else question


def _resolve_references(question: str, target: str | None, history: Sequence[Turn]) -> str:
    conversation = Conversation(target, history)
    return conversation.resolve(question)[0] if target else conversation.resolve_surely(question)


STRATEGIES: dict[str, Callable[[str, str | None, Sequence[Turn]], str]] = {
    "append": _append_topic,
    "pronouns": _replace_pronouns,
    "resolve": _resolve_references,
}
