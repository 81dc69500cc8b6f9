"""The part of a question that asks, as opposed to the asker's situation: "I moved in May. [Can I keep a dog?]"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from askwell.questions.analysis import Token
from askwell.questions.syntax.head_word import AUXILIARIES, COMMANDS, WH_WORDS

INVERTING = (AUXILIARIES | {"am", "shall", "might", "ca", "wo"}) - {"be", "s", "'s", "'re"}
"""The verbs that open a question by standing before their subject."""
_FIRST_PERSON = frozenset({"i", "my", "we", "our", "im", "me"})
_SUBJECTS = frozenset({"i", "we", "you", "it", "there", "they", "he", "she", "my", "our", "this", "that", "the", "a"})
_AFTER_QUESTION_WORD = frozenset({"in", "on", "at", "during", "to", "and", "exactly", "else"})
_SENTENCE_ENDS = frozenset(".?!;？")
_CLAUSE_ENDS = frozenset({",", "-", "--", "–", "—", ":", "so", "but"})
_LEAD_IN = re.compile(
    r"((hi|hello|hey|please|so|and|but|also|ok|okay|then|sorry|,) )*"
    r"(?P<request>((can|could|would|will) (you|u|someone|anyone) (please )?(tell|remind|show|let) (me|us)( know)?"
    r"|(do|does|would) (you|u|anyone|anybody|someone) (happen to )?(know|remember)|any idea|(tell|remind) me"
    r"|((can|could|would) (you|u) (please )?)?(check|confirm)(?= (if|whether|that) )"
    r"|(i|we) (\S+ ){0,3}?(to know|wonder|wondering)) (, )?"
    r"|(can|could|would) (you|u) (please )?"
    r"(?=(explain|list|describe|give|find|compare|name|calculate|define|add|summari[sz]e|provide|show|elaborate) ))?"
)


def past_lead_in(words: Sequence[str]) -> int:
    """The place of the first word after any "Hi, can you tell me"."""
    lead_in = _LEAD_IN.match(" ".join(words))
    return lead_in[0].count(" ") if lead_in else 0


def asked_places(tokens: Sequence[Token], marked: bool) -> range:
    """The first sentence that is most like a question, less any clause about the asker that opens it.

    `marked` says whether a question mark followed the last of these tokens.
    """
    words = [token.form.lower() for token in tokens]
    sentences = _sentences(tokens, words)
    marks = [*("?" in words[places[-1]] for places in sentences[:-1]), marked]
    openings = [_asks(tokens[places.start : places.stop]) for places in sentences]
    best = max(range(len(sentences)), key=lambda number: (marks[number], openings[number]))
    # In "Who was Public Enemy No. 1?" the mark belongs to the question that opened before the stop.
    is_question = openings[best] or (marks[best] and not any(openings))
    has_situation = any(_is_clause(tokens[one.start : one.stop]) for one in sentences if one != sentences[best])
    asked = sentences[best] if is_question and has_situation else range(len(tokens))
    return asked[_past_situation(tokens[asked.start : asked.stop], words[asked.start : asked.stop]) :]


def _sentences(tokens: Sequence[Token], words: Sequence[str]) -> list[range]:
    """A mark within quotation marks, or one that no space follows, ends nothing."""
    starts, quoted = [0], False
    for place, (token, following) in enumerate(pairwise(tokens)):
        quoted ^= token.text in ('"', "“", "”", "``", "''")
        closes = _SENTENCE_ENDS.issuperset(token.text) and token.span.end < following.span.start
        # The tokenizer keeps the stop with "5 p.m." and "plan B.", even where it also ends the sentence.
        shared = token.text.endswith(".") and following.text.istitle() and opens_question(words[place + 1 :])
        if (closes or shared) and not quoted and following.text[0].isalnum():
            starts.append(place + 1)
    return [range(*bounds) for bounds in pairwise([*starts, len(tokens)])]


def _asks(sentence: Sequence[Token]) -> bool:
    words = [token.form.lower() for token in sentence]
    return _opens_request(words) or bool(_past_situation(sentence, words))


def _opens_request(words: Sequence[str]) -> bool:
    lead_in, rest = _LEAD_IN.match(" ".join(words)), words[past_lead_in(words) :]
    return opens_question(rest) or rest[0] in COMMANDS or bool(lead_in and lead_in["request"])


def opens_question(words: Sequence[str]) -> bool:
    first, second = [*words, "", ""][:2]
    if first in ("when", "where"):
        return second in AUXILIARIES | INVERTING | _AFTER_QUESTION_WORD
    return first in WH_WORDS | INVERTING


def _is_clause(tokens: Sequence[Token]) -> bool:
    return any(token.tag.startswith(("VB", "MD", "UH")) for token in tokens)


def _past_situation(tokens: Sequence[Token], words: Sequence[str]) -> int:
    """Where the question starts in "I lost my pass, how do I get in?", with or without the comma.

    The asker must speak of themselves. "After Rome fell, who ruled?" is an ordinary question, and all of it asks.
    """
    if _opens_request(words):
        return 0
    for place in range(3, len(words) - 1):
        set_off = words[place - 1] in _CLAUSE_ENDS
        personal = {*words[: min(place, 4)], *words[place : place + 4]} & _FIRST_PERSON
        if personal and _opens_clause(words[place:], set_off) and _is_clause(tokens[:place]):
            return place
    return 0


def _opens_clause(words: Sequence[str], set_off: bool) -> bool:
    """Whether a question starts here, in the middle of a sentence. Without a comma only inversion shows it."""
    if words[0] in INVERTING:
        return words[1] in (_SUBJECTS if set_off else ("i", "we"))
    if words[0] in ("who", "which"):  # These also open relative clauses.
        return set_off and not _FIRST_PERSON.isdisjoint(words[1:5])
    inverted = not INVERTING.isdisjoint(words[1 : 5 if words[0] == "how" else 2])
    return opens_question(words) and (set_off or inverted)
