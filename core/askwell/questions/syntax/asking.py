"""The part of a question that asks, as opposed to the asker's situation: "I moved in May. [Can I keep a dog?]"."""

import re
from collections.abc import Sequence
from itertools import pairwise

from askwell.questions.analysis import Token
from askwell.questions.syntax.head_word import AUXILIARIES, COMMANDS, WH_WORDS

INVERTING = (AUXILIARIES | {"am", "shall", "might", "ca", "wo"}) - {"be", "s", "'s", "'re"}
"""The verbs that open a question by standing before their subject."""
_FIRST_PERSON = frozenset({"i", "my", "we", "our", "im", "me"})
_SUBJECTS = frozenset({"i", "we", "you", "it", "there", "they", "he", "she", "my", "our", "this", "that"})
_SENTENCE_ENDS = frozenset(".?!;？")
_CLAUSE_ENDS = frozenset({",", "-", "--", "–", "—", ":", "so", "but"})
_LEAD_IN = re.compile(
    r"((hi|hello|hey|please|so|and|but|also|ok|okay|then|sorry|,) )*"
    r"(?P<request>((can|could|would|will) (you|u|someone|anyone) (please )?(tell|remind|show|let) (me|us)( know)?"
    r"|(do|does|would) (you|u|anyone|anybody|someone) (happen to )?(know|remember)|any idea|(tell|remind) me"
    r"|(i|we) (\S+ ){0,3}?(to know|wonder|wondering)) (, )?"
    r"|(can|could|would) (you|u) (please )?"
    r"(?=(explain|list|describe|give|find|compare|summari[sz]e|name|calculate|define|check) ))?"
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
    merits = [2 * mark + _asks(tokens[one.start : one.stop]) for one, mark in zip(sentences, marks, strict=True)]
    asked = sentences[merits.index(max(merits))]
    others = (tokens[places.start : places.stop] for places in sentences if places != asked)
    if not max(merits) or not any(map(_is_clause, others)):
        asked = range(len(tokens))
    return asked[_past_situation(tokens[asked.start : asked.stop], words[asked.start : asked.stop]) :]


def _sentences(tokens: Sequence[Token], words: Sequence[str]) -> list[range]:
    """A mark within quotation marks, or one that no space follows, ends nothing."""
    starts, quoted = [0], False
    for place, (token, following) in enumerate(pairwise(tokens)):
        quoted ^= token.text in ('"', "“", "”", "``", "''")
        closes = _SENTENCE_ENDS.issuperset(token.text) and token.span.end < following.span.start
        # The tokenizer keeps the stop with "5 p.m." and "plan B.", even where it also ends the sentence.
        shared = token.text.endswith(".") and following.text.istitle() and _opens_question(words[place + 1 :])
        if (closes or shared) and not quoted and following.text[0].isalnum():
            starts.append(place + 1)
    return [range(*bounds) for bounds in pairwise([*starts, len(tokens)])]


def _asks(sentence: Sequence[Token]) -> bool:
    words = [token.form.lower() for token in sentence]
    lead_in = _LEAD_IN.match(" ".join(words))
    rest = words[past_lead_in(words) :]
    opens = _opens_question(rest) or rest[0] in COMMANDS or bool(lead_in and lead_in["request"])
    return opens or bool(_past_situation(sentence, words))


def _opens_question(words: Sequence[str]) -> bool:
    first, second = [*words, "", ""][:2]
    if first in ("when", "where"):
        return second in AUXILIARIES | INVERTING
    return first in WH_WORDS | INVERTING


def _is_clause(tokens: Sequence[Token]) -> bool:
    return any(token.tag.startswith(("VB", "MD", "UH")) for token in tokens)


def _past_situation(tokens: Sequence[Token], words: Sequence[str]) -> int:
    """Where the question starts in "I lost my pass, how do I get in?", with or without the comma."""
    if _opens_question(words[past_lead_in(words) :]):
        return 0
    for place in range(3, len(words) - 1):
        word, rest = words[place], [*words[place + 1 : place + 5], ""]
        if word in INVERTING:
            inverted = rest[0] in (_SUBJECTS | {"the", "a"} if words[place - 1] in _CLAUSE_ENDS else ("i", "we"))
        else:
            near = rest if word == "how" or words[place - 1] in _CLAUSE_ENDS else rest[:1]
            inverted = word in WH_WORDS and (not AUXILIARIES.isdisjoint(near) or words[place - 1] in _CLAUSE_ENDS)
            inverted &= word not in ("who", "which") or (words[0] in _FIRST_PERSON and words[place - 1] in _CLAUSE_ENDS)
        if inverted and not _FIRST_PERSON.isdisjoint(words[: min(place, 4)]) and _is_clause(tokens[:place]):
            return 0 if past_lead_in(words) >= place else place
    return 0
