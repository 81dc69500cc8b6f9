"""The relation in a question such as "When does the lease end?", read from the order of its words.

The parser learned from statements, and often takes the verb after such a subject for a noun.
"""

from collections.abc import Iterator
from itertools import takewhile

from askwell.language.wordnet import wordnet
from askwell.questions.analysis import Relation, Role
from askwell.questions.syntax.head_word import AUXILIARIES, BE
from askwell.questions.syntax.parsing import Parsed, span_of

ADVERB_ROLES = {"when": "time", "where": "place", "why": "reason", "how": "manner"}
_HAVE = frozenset({"has", "have", "had"})
_TIMES = frozenset({"year", "day", "date", "time", "month", "century", "decade"})
_BEFORE_NOUN = ("DT", "PRP$", "POS", "IN", "TO", "HYPH")


def inverted_relation(question: Parsed, focus: range) -> Relation | None:
    """None unless a subject stands between an auxiliary and its verb."""
    tokens, words = question.tokens, question.words
    later = range(focus.stop if focus else 0, len(tokens))
    auxiliary = next((place for place in later if words[place] in AUXILIARIES or tokens[place].tag[0] in "VW"), None)
    if auxiliary is None or words[auxiliary] not in AUXILIARIES or (verb := _verb(question, auxiliary)) is None:
        return None
    subject = [place for place in range(auxiliary + 1, verb) if tokens[place].tag not in ("RB", "VB", "VBN")]
    if not subject or tokens[auxiliary + 1].tag in ("VB", "VBN") or tokens[subject[0]].tag in ("IN", "TO"):
        return None
    passive = not BE.isdisjoint(words[auxiliary:verb]) and not words[verb].endswith("ing")
    names = {"by": "subject", "object": "complement"} if passive else {}
    particle = [words[place] for place in range(verb + 1, len(tokens))[:1] if tokens[place].tag == "RP"]
    phrases = [(names.get(name, name), places) for name, places in _phrases(question, verb + 1 + len(particle))]
    roles = [Role("object" if passive else "subject", span_of(tokens, range(subject[0], subject[-1] + 1)))]
    roles += [Role(name, span_of(tokens, places)) for name, places in phrases if places]
    if focus and words[focus[0]] not in AUXILIARIES:
        stranded = [name for name, places in phrases if not places]
        name = stranded[0] if stranded else _asked_role(question, focus, names.get("object", "object"))
        roles.insert(0, Role(names.get(name, name), span_of(tokens, focus), asked=True))
    lemmas = wordnet().lemmas(words[verb], "v")
    lemma = words[verb] if not passive and words[verb] in lemmas else tokens[verb].lemma
    return Relation(" ".join([lemma, *particle]), tokens[verb].span, tuple(roles))


def _verb(question: Parsed, auxiliary: int) -> int | None:
    """The bare verb that "do" or "can" calls for, or the participle after "be" or "have"."""
    tokens, words = question.tokens, question.words
    clause = takewhile(lambda place: tokens[place].tag[0] not in "W,", range(auxiliary + 2, len(tokens)))
    places = [place for place in clause if tokens[place - 1].tag not in _BEFORE_NOUN and words[place] not in BE]
    if words[auxiliary] in BE | _HAVE:
        participles = (place for place in places if tokens[place].tag in ("VBN", "VBD", "VBG"))
        modifying = ("amod", "acl") if words[auxiliary] in _HAVE else ("amod",)
        return next((place for place in participles if tokens[place].dependency not in modifying), None)
    tagged = [place for place in places if tokens[place].tag.startswith("VB") and tokens[place].dependency != "amod"]
    possible = [place for place in places if tokens[place].form in wordnet().lemmas(words[place], "v")]
    return next(iter(tagged), None) or max(possible, key=lambda place: _verb_share(words[place]), default=None)


def _verb_share(word: str) -> float:
    return (wordnet().count(word, "v") + 1) / (wordnet().count(word, "n") + 1)


def _phrases(question: Parsed, start: int) -> Iterator[tuple[str, range]]:
    """What follows the verb: its object, then each preposition with its words, of which a stranded one has none."""
    tokens, words = question.tokens, question.words
    stop = next((place for place in range(start, len(tokens)) if tokens[place].tag[0] in "W,"), len(tokens))
    opens = [
        place
        for place in range(start, stop)
        if tokens[place].tag in ("IN", "TO") and (words[place] != "of" or place in (start, stop - 1))
    ]
    ends = [*opens, stop]
    if any(tokens[place].tag[0] in "NPC" for place in range(start, ends[0])):
        yield "object", range(start, ends[0])
    for place, end in zip(opens, ends[1:], strict=True):
        if end > place + 1 or end == stop:
            yield words[place], range(place + 1, end)


def _asked_role(question: Parsed, focus: range, otherwise: str) -> str:
    first, last = question.words[focus[0]], question.words[focus[-1]]
    if focus.start and question.tokens[focus.start - 1].tag in ("IN", "TO"):
        return question.words[focus.start - 1]
    if len(focus) == 1:
        return ADVERB_ROLES.get(first, otherwise)
    if first == "how" and question.words[focus[1]] not in ("many", "much"):
        return "value"
    return "time" if last in _TIMES and first != "how" else otherwise
