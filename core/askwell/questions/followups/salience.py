"""Reference resolution: what a conversation has put in mind, and which of it a new question points to."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from askwell.language.text.dates import YEAR
from askwell.language.text.words import PRONOUNS, normal_words, stem
from askwell.questions.analysis import Token, Turn
from askwell.questions.followups.cues import (
    asks_for_more,
    is_counted,
    is_keyword_query,
    is_title,
    prominence,
    wants_description,
)
from askwell.questions.followups.ellipsis import asked_again
from askwell.questions.followups.noun_phrases import NounPhrase, is_quantity, mentions, needs_topic, whole
from askwell.questions.followups.references import (
    is_bare_definite,
    is_pointed_at,
    outward_pronoun,
    rewritten,
    standing_for,
    with_ending,
    with_topic,
)
from askwell.questions.followups.standing_alone import dangles
from askwell.questions.syntax.head_word import BE, head_word
from askwell.questions.syntax.parsing import MAX_CHARACTERS, span_of, tokenize
from askwell.spans import Span

TURNS = 12
"""How far back a reference can reach."""
FADING = 0.5
"""What each step down the order of salience costs a referent, in log-odds."""
NEEDS_TOPIC, NEEDS_TOPIC_DESPITE_NAME = 0.5, 0.9
SHORT_ANSWER = 6
"""An answer of at most so many words is taken to name one thing."""
LONGEST_ANSWER = 300
_THAT_TIME = re.compile(
    r"\b(?:(?:in|during) )?that year\b|\b(?:at|during|in) (?:this|that) (?:time period|time|period)\b"
)
_CODE = re.compile(r"\s--?[a-z]|[a-z]_[a-z]|[a-z]\d|\w\(\)", re.I)
"""An option, a part number or an identifier: a name in all but its case."""
_INTRODUCTION = re.compile(
    r"(what is|what's|define|tell me (more )?about) (?!the |some|any|other|next)(?P<thing>[\w-]+( [\w-]+){0,2})", re.I
)


@dataclass(eq=False)
class Referent:
    mention: NounPhrase
    noun: str | None = None
    """What it was asked for as: "album" for the answer to "Which album ...?"."""
    pronoun: str | None = None
    """What it has been called so far."""
    passing: bool = False
    """A common noun that only came up in a follow-up, and is seldom referred to again."""

    @property
    def text(self) -> str:
        return self.mention.text

    def agreement(self, pronoun: str) -> float:
        if pronoun == self.pronoun:
            return 1.0
        return self.mention.agreement(pronoun) / (4 if self.pronoun else 1) / (10 if self.passing else 1)


class Conversation:
    def __init__(self, target: str | None, history: Sequence[Turn]) -> None:
        self.subject = Referent(whole(target)) if target else None
        """What a question is about when it does not say."""
        self._fixed = self.subject if target and not tokenize(target)[-1].form.islower() else None
        """A topic that is a name stays the subject. A broad one, such as "cancer", gives way to what is asked."""
        self._has_topic = bool(target)
        self._salient = [self.subject] if self.subject else []
        self._previous = self._answer = self._year = ""
        for turn in history[-TURNS:]:
            if turn.question.strip():
                self._hear(turn.question[:MAX_CHARACTERS], (turn.answer or "").strip()[:LONGEST_ANSWER])

    def resolve_surely(self, question: str) -> str:
        """The question with only what it cannot stand without: its ellipsis filled, or its dangling pronouns."""
        if self._previous and (again := asked_again(question, self._previous, self._answer)):
            return again
        edits, used = self._pronouns(question, only_dangling=True)
        return self._completed(question, self._dated(question, rewritten(question, edits)), used) if used else question

    def resolve(self, question: str) -> tuple[str, list[Referent]]:
        """The question standing alone, and what it referred to."""
        if self._previous and (again := asked_again(question, self._previous, self._answer)):
            return again, []
        tokens, (edits, used) = tokenize(question), self._pronouns(question)
        for mention in mentions(question):
            pointed = is_pointed_at(tokens, mention)
            span = span_of(tokens, range(mention.places.start - pointed, mention.places.stop))
            if any(map(span.overlaps, edits)):
                continue
            if (referent := self._described(question, mention, pointed)) and referent not in used:
                edits[span] = referent.text
                used.append(referent)
        resolved = self._dated(question, rewritten(question, edits))
        has_pronoun = any(outward_pronoun(question, place) for place in range(len(tokens)))
        if self.subject and self._lacks_subject(resolved, used, has_pronoun):
            resolved, used = with_topic(resolved, self.subject.text), [*used, self.subject]
        return self._completed(question, resolved, used), used

    def _pronouns(self, question: str, only_dangling: bool = False) -> tuple[dict[Span, str], list[Referent]]:
        """What to write for each pronoun that points outside the question, and the referents that they stand for."""
        edits, used = dict[Span, str](), list[Referent]()
        for place, token in enumerate(tokenize(question)):
            pronoun = outward_pronoun(question, place)
            if not pronoun or (pronoun == "there" and not self._leans(question, NEEDS_TOPIC / 4)):
                continue
            if only_dangling and not dangles(question, place, pronoun):
                continue
            if (referent := self._antecedent(pronoun, token)) and referent not in used:
                edits[token.span] = standing_for(token, referent.text)
                used.append(referent)
        return edits, used

    def _dated(self, question: str, resolved: str) -> str:
        known = self._year and not YEAR.search(question)
        return _THAT_TIME.sub(f"in {self._year}", resolved, count=1) if known else resolved

    def _completed(self, question: str, resolved: str, used: Sequence[Referent]) -> str:
        more = used and self._answer and self._answer not in resolved and asks_for_more(tokenize(question))
        return with_ending(resolved, f"besides {self._answer}") if more else resolved

    def _hear(self, question: str, answer: str) -> None:
        resolved, used = self.resolve(question)
        opens = not self._previous
        source = question if used else resolved[:MAX_CHARACTERS]
        # An ellipsis repeats the last question, and must not turn a guess about that into a certainty.
        sure = resolved if self._has_topic or resolved == question else self.resolve_surely(question)
        self._previous = sure[:MAX_CHARACTERS]
        tokens = tokenize(source)
        asked = head_word(tokens)
        found = [one for one in mentions(source) if not is_pointed_at(tokens, one)]
        asked = next((one.places[-1] for one in found if is_counted(tokens, one)), asked)
        found.sort(key=lambda mention: prominence(tokens, mention, asked), reverse=True)
        central = [one for one in found[:3] if one.is_name or asked not in one.places]
        new = [self._introduced(source, one, used) for one in central]
        if not new and not used and (introduction := _INTRODUCTION.fullmatch(question.rstrip("?.! "))):
            new = [Referent(whole(introduction["thing"]))]
        aside = bool(central) and not used and not opens and not self._takes_over(source, central[0])
        if new and not used and not self._fixed and not aside:
            self.subject = new[0]
        noun = tokens[asked].lemma if asked is not None else next((one.head for one in found if not one.is_name), None)
        answers = self._in_answer(answer, noun)
        if wants_description(tokens, asked):
            answers = [one for one in answers if one.mention.is_name]
        picks_one = any(token.lemma in ("who", "whom", "what", "which") for token in tokens[:3])
        if picks_one and len(answer.split()) <= SHORT_ANSWER:
            order = [*used, *answers, *(one for one in new if not answers or one.mention.is_name or not used)]
        elif used:
            order = [*used, *(one for one in new if one.mention.is_name), *answers, *new]
        else:
            order = [*new[:1], *answers, *new]
        if aside and self.subject:
            order.insert(0 if not answers and not new[0].mention.is_name else 1, self.subject)
        # A named topic holds first place through follow-ups once it has a pronoun, and never falls below second.
        if self._fixed:
            order.insert(0 if used and self._fixed.pronoun else 1, self._fixed)
        self._salient = list(dict.fromkeys([*order, *self._salient]))
        self._answer = answers[0].text if answers else ""
        self._year = next((year[0] for text in (answer, question) if (year := YEAR.search(text))), self._year)

    def _takes_over(self, question: str, mention: NounPhrase) -> bool:
        """Under a topic that was set, a question about something else is an aside unless it dwells on that thing."""
        if not self._has_topic or not self.subject or _INTRODUCTION.fullmatch(question.rstrip("?.! ")):
            return True
        head = tokenize(question)[mention.places[-1]]
        related = not set(map(stem, mention.words)).isdisjoint(map(stem, self.subject.mention.words))
        return related or (mention.is_name and head.dependency in ("nsubj", "nsubjpass", "attr"))

    def _introduced(self, question: str, mention: NounPhrase, used: Sequence[Referent]) -> Referent:
        if mention.is_name or not used:
            return self._known(mention)
        before = tokenize(question)[mention.places.start - 1]
        if mention.places.start and before.tag == "PRP$":  # "Their first album" is "Nirvana's first album".
            return Referent(replace(mention, text=f"{standing_for(before, used[0].text)} {mention.text}"))
        return Referent(mention, passing=True)

    def _in_answer(self, answer: str, noun: str | None) -> list[Referent]:
        if not answer or is_quantity(answer):
            return []
        found = [mention for mention in mentions(answer) if mention.is_name and mention.words]
        clause = any(token.tag in ("VBD", "VBP", "VBZ") for token in tokenize(answer))
        if len(answer.split()) <= SHORT_ANSWER and not clause and (mentions(answer) or is_title(answer)):
            found = [whole(answer.rstrip(".,;") or answer)]
        referents = [referent for referent in map(self._known, found) if referent is not self._fixed][:3]
        if referents and noun:
            referents[0].noun = noun
        return referents

    def _known(self, mention: NounPhrase) -> Referent:
        """The referent that a mention repeats, in full or by part of a name; or else a new one."""
        for referent in self._salient:
            known = referent.mention
            part = mention.is_name and known.is_name and frozenset() < mention.words < known.words
            if (part or mention.words == known.words) and not referent.passing:
                return referent
        return Referent(mention)

    def _antecedent(self, pronoun: str, token: Token) -> Referent | None:
        if pronoun == "there":
            names = [one for one in self._salient[:4] if one.mention.is_name]
            regions = (one for one in names if one.mention.entity == "GPE" or one.mention.is_a("region"))
            return next(regions, None) or next((one for one in names if one.mention.entity in ("LOC", "FAC")), None)
        ranked = enumerate(self._salient[:10])
        scores = {one: math.log(one.agreement(pronoun) + 1e-4) - FADING * rank for rank, one in ranked}
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or best.agreement(pronoun) < 0.02:
            free = self.subject and not self.subject.pronoun and token.text.lower() in PRONOUNS
            best = self.subject if free else None
        if best:
            best.pronoun = best.pronoun or pronoun
        return best

    def _described(self, question: str, mention: NounPhrase, pointed: bool) -> Referent | None:
        """What "the band", "this album" or a bare surname stands for."""
        tokens, places = tokenize(question), mention.places
        if mention.is_name:
            known = self._known(mention)
            plain = not question[tokens[places[-1]].span.end :].startswith(("' ", "’ "))
            shortened = known.mention.is_person or (
                tokens[places.start].lemma == "the" and known.mention.head == mention.head
            )
            return known if plain and shortened and mention.words < known.mention.words else None
        # "Who is the president?" asks which one, and so does not refer to one.
        asked = (
            places.start == 2 and tokens[1].form in BE and not any(one.text.isalnum() for one in tokens[places.stop :])
        )
        if not pointed and (asked or len(places) > 2 or not is_bare_definite(tokens, mention)):
            return None
        others = [one for one in self._salient[:8] if not one.passing and one.mention.words != mention.words]
        others = [one for one in others if one.mention.is_name or one.mention.plural == mention.plural]
        fitting = [one for one in others if one.noun == mention.head or one.mention.is_a(mention.head)]
        if not fitting and (pointed or self._leans(question, NEEDS_TOPIC / 4)):
            unplaced = (
                one for one in others[:4] if not one.noun and (one is self.subject or not one.mention.is_person)
            )
            fitting = [one for one in unplaced if one.mention.could_be(mention.head)]
        return next(iter(fitting), None)

    def _lacks_subject(self, question: str, used: Sequence[Referent], has_pronoun: bool) -> bool:
        assert self.subject
        named = self.subject.mention.words.intersection(normal_words(question))
        if named or self.subject in used:
            return False
        if used:
            return self.subject is self._fixed and not any(one.mention.is_name for one in used)
        return self._leans(question, 0 if has_pronoun else NEEDS_TOPIC)

    def _leans(self, question: str, least: float) -> bool:
        """Whether a question needs the conversation. One that brings a name of its own seldom does."""
        if _INTRODUCTION.fullmatch(question.rstrip("?.! ")) or is_keyword_query(question):
            return False
        new_name = any(one.is_name and self._known(one) not in self._salient for one in mentions(question))
        return needs_topic(question) > (NEEDS_TOPIC_DESPITE_NAME if new_name or _CODE.search(question) else least)
