"""The question word, the head word and the informer span, found by rule (after Huang, Thint and Qin, 2008).

The rules read tags and not arcs, since the parser saw few questions in training.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from askwell.questions.analysis import Token

WH_WORDS = frozenset({"what", "which", "who", "whom", "whose", "when", "where", "why", "how"})
COMMANDS = frozenset({"name", "list", "give", "tell", "define", "describe", "explain", "identify", "find", "show"})
BE = frozenset({"is", "are", "was", "were", "'s", "s", "'re", "be"})
AUXILIARIES = BE | {"do", "does", "did", "has", "have", "had", "can", "could", "will", "would", "should", "must", "may"}
VAGUE_HEADS = frozenset({"name", "kind", "type", "sort", "brand", "breed", "species", "one", "group", "form", "some"})
_POINTERS = frozenset({"this", "these"})
_IN_PHRASE = ("NN", "JJ", "DT", "CD", "HYPH", "PRP$", "RBS", "FW", "``", "''")


@dataclass(frozen=True)
class QuestionOutline:
    wh: int | None
    """The place of the word that asks: a question word, a command, or "this" in a statement."""
    head: int | None
    """The place of the noun that names the answer's type."""
    informer: range


def outline(tokens: Sequence[Token], words: Sequence[str]) -> QuestionOutline:
    words = tuple(words)
    wh = _asking_word(tokens, words)
    if wh is None:
        nouns = [place for place, token in enumerate(tokens) if token.tag in ("NN", "NNS")]
        head = None if words[0] in AUXILIARIES else (nouns[-1] if "of" not in words else nouns[0]) if nouns else None
    else:
        head = _head_word(tokens, words, wh)
    if head is not None:
        first = head
        while first and first - 1 != wh and tokens[first - 1].tag == "NN":
            first -= 1
        return QuestionOutline(wh, head, range(first, head + 1))
    start = wh or 0
    word, following = words[start], [*words, ""][start + 1]
    measures = word == "how" and following and tokens[start + 1].tag[:2] in ("JJ", "RB")
    return QuestionOutline(
        wh, None, range(start, start + (2 if measures or (word == "what" and following in BE) else 1))
    )


def head_word(tokens: Sequence[Token]) -> int | None:
    return outline(tokens, [token.form.lower() for token in tokens]).head


def _asking_word(tokens: Sequence[Token], words: Sequence[str]) -> int | None:
    places = [place for place, word in enumerate(words) if word in WH_WORDS]

    def opens_clause(place: int) -> bool:
        """As in "the man who" or "When Rome fell, ...", where a later word does the asking."""
        if words[place] == "when":
            return [*words, ""][place + 1] not in AUXILIARIES
        return place > 0 and words[place] != "what" and tokens[place - 1].tag.startswith("NN")

    asking = [place for place in places if not opens_clause(place)]
    opening = int(words[0] == "please" and len(words) > 1)
    if words[opening] in COMMANDS and not (asking and asking[0] <= opening + 2):
        return opening
    pointers = [place for place, word in enumerate(words) if word in _POINTERS and words[0] not in AUXILIARIES]
    return next(iter(asking or pointers or places[::-1]), None)


def _head_word(tokens: Sequence[Token], words: Sequence[str], wh: int) -> int | None:
    if words[wh] in ("when", "where", "why", "how", "whose", "define", "explain"):
        return None
    start = wh + 1
    copular = start < len(words) and words[start] in BE
    if words[wh] in ("who", "whom") and not copular:
        return None
    start += copular or (start < len(words) and words[start] in ("of", "me"))
    head = _phrase_head(tokens, start, past_owner=copular or words[wh] in COMMANDS)
    while head is not None and tokens[head].lemma in VAGUE_HEADS and words[head + 1 : head + 2] in (("of",), ("for",)):
        below = _phrase_head(tokens, head + 2, past_owner=True)
        if below is None or tokens[below].tag.startswith("NNP"):
            break
        head = below
    if head is None or not copular:
        return head
    if words[head - 1 : head + 1] == ("'s", "name") and tokens[head - 2].tag == "NN":
        return head - 2
    definite = any(token.lemma == "the" or token.tag in ("POS", "PRP$") for token in tokens[start:head])
    bare = not definite and not any(word.isalnum() for word in words[head + 1 :])
    return None if bare or tokens[head].tag.startswith("NNP") else head


def _phrase_head(tokens: Sequence[Token], start: int, past_owner: bool) -> int | None:
    """The last noun of the phrase that begins at `start`."""
    head = None
    for place in range(start, len(tokens)):
        token = tokens[place]
        modifies = head is None and token.dependency in ("amod", "advmod", "compound")
        joined = token.tag == "CC" or tokens[place - 1].tag == "HYPH" or (past_owner and token.tag == "POS")
        if token.tag == "DT" and head is not None:
            break
        if token.tag.startswith("NN") or token.lemma in VAGUE_HEADS:
            if head is not None and token.tag.startswith("NNP") and tokens[head].tag in ("NN", "NNS") and not joined:
                break
            head = place
        elif not (token.tag.startswith(_IN_PHRASE) or modifies or joined):
            break
    return head
