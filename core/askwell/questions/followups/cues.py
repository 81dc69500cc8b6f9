"""What the wording of one question or answer says about what it brings into a conversation."""

from collections.abc import Sequence

from askwell.language.text.words import STOPWORDS, normal_words
from askwell.questions.analysis import Token
from askwell.questions.followups.noun_phrases import NounPhrase
from askwell.questions.syntax.head_word import BE, VAGUE_HEADS


def is_title(answer: str) -> bool:
    return answer[0].isupper() and not set(normal_words(answer)) <= {"yes", "no", *STOPWORDS}


def is_keyword_query(question: str) -> bool:
    """As "tesla death year" is. Two words, such as "death year", seldom say of what."""
    words = normal_words(question)
    return len(words) > 2 and STOPWORDS.isdisjoint(words)


def is_counted(tokens: Sequence[Token], mention: NounPhrase) -> bool:
    return mention.places.start > 0 and tokens[mention.places.start - 1].lemma in ("many", "much")


def wants_description(tokens: Sequence[Token], asked: int | None) -> bool:
    """The answer to "Who is Ada Lovelace?" or "How do I reset it?" is no new thing to refer to."""
    words = [token.form.lower() for token in tokens]
    defines = asked is None and not BE.isdisjoint(words[1:2]) and not any(one.tag[0] == "V" for one in tokens[2:])
    return words[0] in ("how", "why") or (words[0] in ("who", "what") and defines)


def asks_for_more(tokens: Sequence[Token]) -> bool:
    """As "Who else played?" does, unless it says besides what."""
    words = {token.text.lower() for token in tokens}
    return bool(words & {"else", "other", "another"}) and not words & {"besides", "than", "aside", "each"}


def prominence(tokens: Sequence[Token], mention: NounPhrase, asked: int | None) -> tuple[bool, bool, bool, int]:
    """Orders a question's mentions by how likely each is to be what the question is about."""
    head = tokens[mention.places[-1]]
    relational = any(token.lemma == "of" for token in tokens[mention.places.stop :][:1]) or head.lemma in VAGUE_HEADS
    central = not relational and (mention.is_name or asked not in mention.places)
    return central, central and head.dependency in ("nsubj", "nsubjpass", "poss"), mention.is_name, len(mention.words)
