"""Reference resolution: what a conversation has put in mind, and what a new question's words point to."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from askwell.language.wordnet import wordnet
from askwell.questions.analysis import Token, Turn
from askwell.questions.mentions import PRONOUNS, Mention, classify, is_quantity, mentions, whole
from askwell.questions.parsing import MAX_CHARACTERS, span_of, tokenize
from askwell.questions.rules import BE, VAGUE_HEADS, outline
from askwell.spans import Span

TURNS = 12
"""How far back a reference can reach."""
FADING = 0.6
"""What each step down the order of salience costs a referent, in log-odds."""
NEEDS_TOPIC = 0.5
_SHORT_ANSWER = 6
_WHAT_ABOUT = re.compile(r"\s*(?:(?:and\s+)?(?:what|how)\s+about|and)\s+(.+?)[\s?.!]*", re.IGNORECASE)
_PLACES = ("GPE", "LOC", "FAC")


@dataclass(eq=False)
class Referent:
    mention: Mention
    noun: str | None = None
    """What it was asked for as, or since called: "album" for the answer to "Which album ...?"."""
    pronoun: str | None = None
    """What it has been called so far."""

    @property
    def text(self) -> str:
        return self.mention.text

    def agreement(self, pronoun: str) -> float:
        if self.pronoun:
            return 1.0 if pronoun == self.pronoun else self.mention.agreement(pronoun) / 4
        return self.mention.agreement(pronoun)


class Conversation:
    def __init__(self, target: str | None) -> None:
        self.target = self.subject = Referent(whole(target)) if target else None
        self._salient = [self.subject] if self.subject else []
        self._previous: str | None = None

    @classmethod
    def after(cls, target: str | None, history: Sequence[Turn]) -> "Conversation":
        conversation = cls(target)
        for turn in history[-TURNS:]:
            if turn.question.strip():
                conversation._hear(turn.question[:MAX_CHARACTERS], (turn.answer or "").strip()[:300])
        return conversation

    def resolve(self, question: str) -> tuple[str, list[Referent]]:
        """The question standing alone, and what it referred to."""
        if repeated := self._repeat_previous(question):
            return repeated, []
        tokens = tokenize(question)
        edits: dict[Span, str] = {}
        used: list[Referent] = []
        for place, token in enumerate(tokens):
            referent = self._antecedent(question, place)
            if referent and referent not in used:
                edits[token.span] = (
                    f"in {referent.text}" if token.lemma == "there" else standing_for(token, referent.text)
                )
                used.append(referent)
        for mention in mentions(question):
            span, referent = self._described(question, mention)
            if referent and referent not in used and not any(map(span.overlaps, edits)):
                edits[span] = referent.text
                used.append(referent)
        resolved = rewritten(question, edits)
        if self.subject and self.subject not in used and self._lacks_subject(question, resolved, bool(used)):
            return _about(resolved, self.subject.text), [*used, self.subject]
        return resolved, used

    def _hear(self, question: str, answer: str) -> None:
        self._previous, used = self.resolve(question)
        source = self._previous[:MAX_CHARACTERS] if not used else question
        tokens = tokenize(source)
        words = [token.text.lower() for token in tokens]
        asked = outline(tokens, words)
        found = [mention for mention in mentions(source) if not _is_pointer(tokens, mention)]
        found.sort(key=lambda mention: _prominence(tokens, mention, asked.head), reverse=True)
        new = [self._known(mention) for mention in found[:3] if mention.is_name or asked.head not in mention.places]
        if new and not used and not (self.target and self.target.pronoun):
            self.subject = new[0]
        answers = self._in_answer(answer, None if asked.head is None else tokens[asked.head].lemma)
        # An answer that names what was asked for takes the floor, unless the question itself leant on something.
        leads = answers and asked.wh is not None and words[asked.wh] in ("who", "whom", "what", "which")
        if leads and len(answer.split()) <= _SHORT_ANSWER:
            order = [*used, *answers, *new]
        elif used:
            order = [*used, *(one for one in new if one.mention.is_name), *answers, *new]
        else:
            order = [*new[:1], *answers, *new]
        held = [self.target] if self.target and self.target.pronoun else []
        self._salient = list(dict.fromkeys([*held, *order, *self._salient]))

    def _in_answer(self, answer: str, noun: str | None) -> list[Referent]:
        if not answer or is_quantity(answer):
            return []
        names = [self._known(mention) for mention in mentions(answer) if mention.is_name]
        if len(answer.split()) <= _SHORT_ANSWER and not any(
            token.tag in ("VBD", "VBP", "VBZ") for token in tokenize(answer)
        ):
            names = (
                [self._known(whole(answer.rstrip(".,;") or answer))] if mentions(answer) or answer[0].isupper() else []
            )
        names = [referent for referent in names if referent is not self.target][:3]
        if names and noun:
            names[0].noun = noun
        return names

    def _known(self, mention: Mention) -> Referent:
        """The referent that a mention repeats, in full or by part of a name; or else a new one."""
        for referent in self._salient:
            known = referent.mention
            if mention.words == known.words or (
                mention.is_name and known.is_name and frozenset() < mention.words < known.words
            ):
                return referent
        return Referent(mention)

    def _antecedent(self, question: str, place: int) -> Referent | None:
        tokens = tokenize(question)
        token, word = tokens[place], tokens[place].text.lower()
        if word == "there" and token.tag == "RB":
            return next((one for one in self._salient[:4] if one.mention.entity in _PLACES), None)
        pronoun = "it" if word in ("this", "that") and _stands_for_a_thing(tokens, place) else PRONOUNS.get(word)
        if not pronoun or token.text == "IT" or (word == "it" and _is_dummy(tokens, place)):
            return None
        if any(_binds(tokens, mention, place, pronoun) for mention in mentions(question)):
            return None
        scores = {
            one: math.log(one.agreement(pronoun) + 1e-4) - FADING * rank for rank, one in enumerate(self._salient[:10])
        }
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or best.agreement(pronoun) < 0.02:
            best = self.subject if word in PRONOUNS and self.subject and not self.subject.pronoun else None
        if best:
            best.pronoun = best.pronoun or pronoun
        return best

    def _described(self, question: str, mention: Mention) -> tuple[Span, Referent | None]:
        """What "the band", "this album" or a bare surname stands for."""
        tokens, places = tokenize(question), mention.places
        if mention.is_name:
            known = self._known(mention)
            person = max(known.agreement("he"), known.agreement("she")) > 0.5
            return span_of(tokens, places), known if person and mention.words < known.mention.words else None
        pointer = _is_pointer(tokens, mention)
        span = span_of(tokens, range(places.start - pointer, places.stop))
        definite = tokens[places.start].text.lower() == "the" and len(places) == 2 and not _is_qualified(tokens, places)
        asked = (
            places.start == 2 and tokens[1].text in BE and not any(one.text.isalnum() for one in tokens[places.stop :])
        )
        if not pointer and (not definite or asked):
            return span, None
        fitting = [one for one in self._salient[:8] if one.noun == mention.head or one.mention.is_a(mention.head)]
        fitting = [one for one in fitting if one.mention.words != mention.words]
        if not fitting and (pointer or _needs_topic(question) > NEEDS_TOPIC / 2):
            fitting = [one for one in self._salient[:4] if _could_be(one, mention.head, one is self.subject)]
        return span, next(iter(fitting), None)

    def _lacks_subject(self, question: str, resolved: str, refers: bool) -> bool:
        assert self.subject
        if refers or any(mention.words & self.subject.mention.words for mention in mentions(question)):
            return False
        return _needs_topic(question) > NEEDS_TOPIC

    def _repeat_previous(self, question: str) -> str | None:
        """ "What about Spain?" asks the last question again, of something else."""
        match = _WHAT_ABOUT.fullmatch(question)
        if not match or not self._previous or len(self._previous) > MAX_CHARACTERS:
            return None
        new, tokens = match[1], tokenize(self._previous)
        if any(
            token.tag[0] in "VW" or token.text.lower() in PRONOUNS
            for token in tokenize(question)[-len(new.split()) - 1 :]
        ):
            return None
        if year := re.fullmatch(r"(?:in )?(\d{4})", new):
            return (
                re.sub(r"\b\d{4}\b", year[1], self._previous, count=1)
                if re.search(r"\b\d{4}\b", self._previous)
                else None
            )
        new = re.sub(r"^(?:in|for|of|at|on) ", "", new)
        other = whole(new)
        asked = outline(tokens, [token.text.lower() for token in tokens]).head
        alike = [
            one
            for one in mentions(self._previous)
            if one.is_name == other.is_name and (one.is_name or asked not in one.places)
        ]
        if new.lower().startswith("the ") and not other.is_name:
            alike = [one for one in mentions(self._previous) if asked in one.places]
        replaced = max(reversed(alike), key=lambda one: one.entity == other.entity, default=None)
        return rewritten(self._previous, {span_of(tokens, replaced.places): new}) if replaced else None


def rewritten(text: str, edits: Mapping[Span, str]) -> str:
    for span in sorted(edits, reverse=True):
        text = text[: span.start] + edits[span] + text[span.end :]
    return text


def standing_for(pronoun: Token, name: str) -> str:
    word = pronoun.text.lower()
    possessive = word in ("his", "hers", "its", "their", "theirs") or (word == "her" and pronoun.tag == "PRP$")
    return name + ("'" if name.endswith("s") else "'s") if possessive else name


@lru_cache(1024)
def _needs_topic(question: str) -> float:
    return float(classify(question, "dependence")[1])


def _about(question: str, topic: str) -> str:
    """Add the topic where a person would: "What are the symptoms of flu?", "What happened to Rome in 410?"."""
    tokens = tokenize(question[:MAX_CHARACTERS])
    for place, token in enumerate(tokens):
        if token.lemma == "happen" and [other.lemma for other in tokens[place + 1 : place + 2]] != ["to"]:
            return f"{question[: token.span.end]} to {topic}{question[token.span.end :]}"
    for mention in mentions(question[:MAX_CHARACTERS]):
        if (
            mention.text.lower().startswith("the ")
            and not mention.is_name
            and not _is_qualified(tokens, mention.places)
        ):
            end = tokens[mention.places[-1]].span.end
            return f"{question[:end]} of {topic}{question[end:]}"
    body = question.rstrip("?.! ")
    return f"{body} ({topic}){question[len(body) :]}"


def _is_pointer(tokens: Sequence[Token], mention: Mention) -> bool:
    before = tokens[mention.places.start - 1]
    return mention.places.start > 0 and before.text.lower() in ("this", "that", "these", "those") and before.tag == "DT"


def _is_qualified(tokens: Sequence[Token], places: range) -> bool:
    """Whether a phrase says which one it means, as "the band that won" and "the capital of Peru" do."""
    arcs = ("prep", "relcl", "acl", "appos")
    return any(token.head in places and token.dependency in arcs for token in tokens[places.stop :])


def _stands_for_a_thing(tokens: Sequence[Token], place: int) -> bool:
    """As in "Who wrote that?", but not "Why is that?" or "What happened after that?"."""
    token, governor = tokens[place], tokens[tokens[place].head]
    return (
        token.tag == "DT"
        and token.dependency in ("nsubj", "nsubjpass", "dobj")
        and governor.lemma not in ("be", "do", "happen")
    )


def _is_dummy(tokens: Sequence[Token], place: int) -> bool:
    """The "it" of "How long does it take to boil an egg?" and "Is it true that ...?"."""
    verb, rest = tokens[tokens[place].head], [token.lemma for token in tokens[place + 1 :]]
    if not tokens[place].dependency.startswith("nsubj"):
        return False
    postponed = any(
        token.tag == "TO" or (token.dependency == "mark" and token.lemma == "that") for token in tokens[place:]
    )
    return (
        verb.lemma in ("rain", "snow")
        or (postponed and verb.lemma in ("be", "take", "cost", "mean"))
        or (
            verb.lemma == "be"
            and ((rest[:1] == ["from"] and "to" in rest) or "time" in [token.lemma for token in tokens[:place]])
        )
    )


def _binds(tokens: Sequence[Token], mention: Mention, place: int, pronoun: str) -> bool:
    """Whether a pronoun means something earlier in its own question, as in "When did Ada publish her notes?"."""
    head = tokens[mention.places[-1]]
    if mention.places.stop > place or head.dependency not in ("nsubj", "nsubjpass", "attr", "pobj", "dobj", "poss"):
        return False
    between = tokens[mention.places.stop : place]
    new_clause = any(token.tag in ("CC", "WRB", ",") or token.dependency == "mark" for token in between)
    owns = tokens[place].tag == "PRP$" and head.dependency.startswith("nsubj") and tokens[head.head].lemma != "be"
    specific = mention.is_name or not mention.text.lower().startswith("the ")
    asks = mention.places.start > 0 and tokens[mention.places.start - 1].tag in ("WDT", "WP", "PRP$")
    return (new_clause or owns) and specific and not asks and mention.agreement(pronoun) > 0.2


def _prominence(tokens: Sequence[Token], mention: Mention, asked: int | None) -> tuple[bool, bool, bool, int]:
    """Orders a question's mentions by how likely each is to be what the question is about."""
    head = tokens[mention.places[-1]]
    relational = any(token.lemma == "of" for token in tokens[mention.places.stop :][:1]) or head.lemma in VAGUE_HEADS
    central = not relational and (mention.is_name or asked not in mention.places)
    return central, central and head.dependency in ("nsubj", "nsubjpass", "poss"), mention.is_name, len(mention.words)


def _could_be(referent: Referent, noun: str, is_subject: bool) -> bool:
    """Whether a name that WordNet cannot place could be "the band", "the singer" or "the album"."""
    senses = wordnet().senses(noun)[:2]
    if not referent.mention.is_name or referent.noun or not senses:
        return False
    kinds = {kind for sense in senses for kind in wordnet().ancestors(sense)}
    person = max(referent.agreement("he"), referent.agreement("she")) > 0.5
    if "person.n.01" in wordnet().ancestors(senses[0]):
        return person and is_subject
    if not kinds.isdisjoint({"organization.n.01", "group.n.01"}):
        return not person
    works = {
        "creation.n.02",
        "writing.n.02",
        "show.n.03",
        "music.n.01",
        "medium.n.01",
        "recording.n.03",
        "structure.n.01",
    }
    return not kinds.isdisjoint(works) and referent.agreement("it") > 0.3
