"""Which words of a question point outside it, and how to write in what they point to."""

from collections.abc import Mapping, Sequence

from askwell.language.text.words import PRONOUNS
from askwell.questions.analysis import Token
from askwell.questions.followups.noun_phrases import NounPhrase, mentions
from askwell.questions.syntax.parsing import MAX_CHARACTERS, tokenize
from askwell.spans import Span

_POINTERS = ("this", "that", "these", "those")


def outward_pronoun(question: str, place: int) -> str | None:
    """The token as "he", "she", "it", "they" or "there", if it stands for something that the question does not name."""
    tokens = tokenize(question)
    token, word = tokens[place], tokens[place].text.lower()
    if word == "there":
        named = any(mention.entity in ("GPE", "LOC", "FAC") for mention in mentions(question))
        exists = tokens[place - 1].lemma == "be" and token.dependency != "advmod"
        return word if token.tag == "RB" and not exists and place > 1 and not named else None
    pronoun = "it" if word in _POINTERS[:2] and _stands_for_a_thing(tokens, place) else PRONOUNS.get(word)
    if not pronoun or token.form == "IT" or (word == "it" and _is_dummy(tokens, place)):
        return None
    return None if any(_binds(tokens, mention, place, pronoun) for mention in mentions(question)) else pronoun


def is_pointed_at(tokens: Sequence[Token], mention: NounPhrase) -> bool:
    """As "album" is in "this album"."""
    before = tokens[mention.places.start - 1]
    return mention.places.start > 0 and before.text.lower() in _POINTERS and before.dependency not in ("mark", "nsubj")


def is_bare_definite(tokens: Sequence[Token], mention: NounPhrase) -> bool:
    """Whether a phrase has "the" and yet, unlike "the band that won" or "the capital of Peru", does not say which."""
    places, arcs = mention.places, ("prep", "relcl", "acl", "appos")
    qualified = any(token.head in places and token.dependency in arcs for token in tokens[places.stop :])
    return tokens[places.start].text.lower() == "the" and not mention.is_name and not qualified


def rewritten(text: str, edits: Mapping[Span, str]) -> str:
    for span in sorted(edits, reverse=True):
        text = text[: span.start] + edits[span] + text[span.end :]
    return text


def standing_for(pronoun: Token, name: str) -> str:
    word = pronoun.text.lower()
    if word == "there":
        return f"in {name}"
    possessive = word in ("his", "hers", "its", "their", "theirs") or (word == "her" and pronoun.tag == "PRP$")
    return name + ("'" if name.endswith("s") else "'s") if possessive else name


def with_ending(question: str, ending: str) -> str:
    body = question.rstrip("?.! ")
    return f"{body} {ending}{question[len(body) :].lstrip()}"


def with_topic(question: str, topic: str) -> str:
    """Add the topic where a person would: "What are the symptoms of flu?", "What happened to Rome in 410?"."""
    opening = question[:MAX_CHARACTERS]
    tokens = tokenize(opening)
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        if token.lemma == "happen" and not (following and following.lemma == "to"):
            return rewritten(question, {token.span: f"{token.text} to {topic}"})
    for mention in mentions(opening):
        if is_bare_definite(tokens, mention):
            noun = tokens[mention.places[-1]]
            return rewritten(question, {noun.span: f"{noun.text} of {topic}"})
    return with_ending(question, f"({topic})")


def _stands_for_a_thing(tokens: Sequence[Token], place: int) -> bool:
    """As in "Who wrote that?", but not "Why is that?" or "What happened after that?"."""
    token, verb = tokens[place], tokens[tokens[place].head]
    argument = token.dependency in ("nsubj", "nsubjpass", "dobj")
    return token.tag == "DT" and argument and verb.lemma not in ("be", "do", "happen", "mean", "help")


def _is_dummy(tokens: Sequence[Token], place: int) -> bool:
    """The "it" of "How long does it take to boil an egg?", "Is it true that ...?" and "What time is it?"."""
    verb, lemmas = tokens[tokens[place].head].lemma, [token.lemma for token in tokens]
    if not tokens[place].dependency.startswith("nsubj"):
        return False
    postponed = any(
        token.tag == "TO" or (token.dependency, token.lemma) == ("mark", "that") for token in tokens[place:]
    )
    between_places = lemmas[place + 1 : place + 2] == ["from"] and "to" in lemmas[place:]
    return (
        verb in ("rain", "snow")
        or (postponed and verb in ("be", "take", "cost", "mean"))
        or (verb == "be" and (between_places or "time" in lemmas[:place]))
        or (verb == "call" and "when" in lemmas[place:])
    )


def _binds(tokens: Sequence[Token], mention: NounPhrase, place: int, pronoun: str) -> bool:
    """Whether a pronoun means something earlier in its own question, as in "When did Ada publish her notes?"."""
    head, token = tokens[mention.places[-1]], tokens[place]
    asks = mention.places.start > 0 and tokens[mention.places.start - 1].tag in ("WDT", "WP", "PRP$")
    if mention.places.stop > place or asks or mention.agreement(pronoun) < 0.2:
        return False
    between = tokens[mention.places.stop : place]
    new_clause = any(other.tag in ("CC", "WRB", ",") or other.dependency == "mark" for other in between)
    subordinate = token.dependency.startswith("nsubj") and tokens[token.head].dependency in ("relcl", "advcl")
    owns = token.tag == "PRP$" and head.dependency.startswith("nsubj") and tokens[head.head].lemma != "be"
    # In "Why did the band say they quit?" both point outside; in a longer question "the" needs no conversation.
    introduced = not is_bare_definite(tokens, mention) or len(between) > 2
    # An object cannot be its own verb's subject ("Did Lennon like him?"), but may be anything else named before.
    apart = mention.is_name and (
        subordinate or head.dependency == "poss" or (head.head != token.head and len(between) > 2)
    )
    return introduced and (new_clause or owns or apart)
