"""Questions that ask two things at once, and the simpler questions inside them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from askwell.answers.query import Query
from askwell.language.text.words import STOPWORDS, normal_words, stem
from askwell.language.wordnet import wordnet
from askwell.questions.analysis import Analysis, Token, dependencies_of
from askwell.spans import Span

_NAMED_KINDS = frozenset({"location.n.01", "organization.n.01", "creation.n.02", "writing.n.02", "body_of_water.n.01"})
_COMPARING = frozenset(
    """compare compared comparison contrast differ difference differences different differs vs versus tell explain
    similar""".split()  # noqa: SIM905
)
_PERSON = "person.n.01"


@dataclass(frozen=True)
class Nested:
    """ "Where was the author of Dune born?" holds "Who is the author of Dune?"."""

    question: str
    phrase: Span
    inner: str
    noun: str
    """The word that says what the phrase stands for: "author"."""

    def outer(self, answer: str) -> str:
        return self.question[: self.phrase.start] + answer + self.question[self.phrase.end :]

    def is_mistaken(self, quotation: str, link: str = "") -> bool:
        """Whether a sentence speaks of Dune, with no word of an author or of the name that was found for one."""
        names = " ".join(word for word in self.phrase.of(self.question).split() if word[0].isupper())
        said = _content(quotation)
        return bool(said & _content(names)) and not said & _content(f"{self.noun} {link}")


def _content(text: str) -> set[str]:
    return {stem(word) for word in normal_words(text) if word not in STOPWORDS}


def nested(query: Query) -> Nested | None:
    question, tokens = query.analysis.question, query.analysis.tokens
    for place, noun in enumerate(tokens):
        senses = wordnet().senses(noun.text)[:3] if noun.tag == "NN" else ()
        kinds = {kind for sense in senses for kind in wordnet().ancestors(sense)}
        if place in query.informer or not kinds & (_NAMED_KINDS | {_PERSON}):
            continue
        described = _description(tokens, place)
        if not described or query.wh in described or _is_all_that_is_asked(query, described):
            continue
        phrase = Span(tokens[described.start].span.start, tokens[described.stop - 1].span.end)
        after = tokens[place + 1] if place + 1 in described else noun
        if after.tag in ("WP", "WDT") and tokens[place + 2].tag.startswith(("VB", "MD")):
            inner = f"Which {noun.text}{question[after.span.end : phrase.end]}?"
        else:
            inner = f"{'Who' if _PERSON in kinds else 'What'} is {phrase.of(question)}?"
        return Nested(question, phrase, inner, noun.text)
    return None


def _description(tokens: Sequence[Token], noun: int) -> range | None:
    """A phrase that picks one thing out by a name: "the author of Dune", "Dune's author", "the man who wrote X"."""
    first, last = noun, noun + 1
    while first and tokens[first - 1].tag in ("DT", "JJ", "JJS", "NN", "POS", "NNP") and tokens[first].tag != "DT":
        first -= 1
    tree = dependencies_of(tokens)
    for child in tree.children(noun):
        if child > noun and (tree.roles[child] == "relcl" or tokens[child].text.lower() == "of"):
            last = max(tree.subtree(child)) + 1
    # The parser often hangs the question's closing verb on the name before it.
    while last > noun + 1 and not (tokens[last - 1].tag.startswith(("NN", "CD")) or tokens[last - 1].text[0].isupper()):
        last -= 1
    is_owned = any(token.tag == "POS" for token in tokens[first:noun])
    is_definite = is_owned or (tokens[first].text.lower() == "the" and last > noun + 1)
    has_name = any(token.tag.startswith("NNP") or token.text[0].isupper() for token in tokens[max(first, 1) : last])
    return range(first, last) if is_definite and has_name else None


def _is_all_that_is_asked(query: Query, phrase: range) -> bool:
    opens_with_where = query.analysis.tokens[query.wh].text.lower() in ("where", "when")
    others = [term for term in query.terms if term.token not in phrase and term.word != "name"]
    return not others and not opens_with_where


def constraints(query: Query) -> tuple[str, str] | None:
    """ "Which city has a harbour and lies on the Elbe?" gives a question for each of its verbs."""
    question, tokens = query.analysis.question, query.analysis.tokens
    verbs = [place for place, token in enumerate(tokens) if token.tag.startswith(("VB", "MD"))]
    if query.wh != 0 or not verbs or tokens[0].text.lower() not in ("who", "what", "which"):
        return None
    for place in range(verbs[0] + 2, len(tokens) - 2):
        following = place + 1 + (tokens[place + 1].tag == "RB")
        if tokens[place].text.lower() in ("and", "but") and _is_finite_verb(tokens[following]):
            first, subject = question[: tokens[place].span.start].rstrip(" ,"), question[: tokens[verbs[0]].span.start]
            return f"{first}?", subject + question[tokens[place + 1].span.start :]
    return None


def _is_finite_verb(token: Token) -> bool:
    """The tagger takes the verb of "... and lies on" for a plural."""
    is_mostly_verb = wordnet().count(token.text, "v") > wordnet().count(token.text, "n")
    return token.tag in ("VBD", "VBZ", "VBP") or (token.tag == "NNS" and is_mostly_verb)


def side_of(analysis: Analysis, side: Span, analyze: Callable[[str], Analysis]) -> Analysis:
    """The question of a comparison, asked of one side alone."""
    words = [token for token in analysis.tokens if not any(map(token.span.overlaps, analysis.sides))]
    aspect = [one.text for one in words if one.text.isalpha() and one.text.lower() not in STOPWORDS | _COMPARING]
    first, last = ([one for one in analysis.tokens if analysis.sides[end].contains(one.span)] for end in (0, -1))
    shared = [one.text for one in first[:-1]]
    if "of" in shared and "of" not in [one.text for one in last]:  # "The size of Mars and Venus"
        aspect += shared[: shared.index("of")] * (side != analysis.sides[0])
    elif len(last) > 1 and last[-1].tag == "NNS" != first[-1].tag:  # "The Basic and Pro plans"
        aspect += [last[-1].lemma] * (side != analysis.sides[-1])
    question = " ".join([side.of(analysis.question), *aspect])
    return replace(analyze(question), form="passage", form_probabilities=(("passage", 1.0),))
