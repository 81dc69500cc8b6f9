"""What a parse states outright: is-a, part-of and has-attribute (Hearst, 1992), and the words that link two names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from askwell.knowledge.model import CONCEPT, Origin
from askwell.knowledge.relations import HAS_ATTRIBUTE, IS_A, PART_OF
from askwell.language.parse.coreference import Mention, descriptions
from askwell.language.parse.tree import (
    ARTIFACT,
    ATTRIBUTE,
    BE,
    GROUP,
    LOCATION,
    NATURAL_OBJECT,
    PERSON,
    Tree,
    categories,
)
from askwell.language.text.words import STOPWORDS
from askwell.spans import Span

WORDING_CONFIDENCE = 0.5
_PREDICATED = 0.75
"""How often "X is a Y" is read rightly."""

_SORTS = frozenset(["kind", "type", "sort", "form", "variety", "species", "brand", "class", "example"])
_PARTS = frozenset(["part", "component", "portion", "section", "subdivision", "constituent"])
_EMPTY = _SORTS | _PARTS | {"one", "thing", "result", "name", "term", "number", "lot", "home", "other", "%", "percent"}
_EMPTY |= {"north", "south", "east", "west", "matter", "case", "reason", "way", "fact", "time", "year", "subject"}
_EMPTY |= {"everything", "something", "nothing", "someone", "man", "similar", "same", "first", "latter", "only", "most"}
_COMPOSING = frozenset(["consist", "compose", "comprise", "contain"])
_VAGUE = STOPWORDS | {"many", "several", "various", "first", "second", "last", "former", "certain", "common", "new"}
_CLASSES = {"place": {ARTIFACT, GROUP, LOCATION, NATURAL_OBJECT}, "person": {PERSON}}
_BESIDE = "named with"
_PLACING = frozenset(["in", "of", "at", "from", "near"])
_UNSURE = frozenset(["if", "whether", "unless", "may", "might", "could", "would", "should"])


@dataclass(frozen=True, slots=True)
class Argument:
    text: str
    kind: str
    span: Span


@dataclass(frozen=True, slots=True)
class Statement:
    head: Argument
    relation: str
    tail: Argument
    origin: Origin
    confidence: float


Link = tuple[int, str, int, float]
"""The head's token, the relation, the tail's token, and how often the pattern is right."""


def find_statements(tree: Tree, mentions: Sequence[Mention]) -> Iterator[Statement]:
    patterns = _Patterns(tree, mentions)
    for token, tag in enumerate(tree.tags):
        if tag.startswith(("NN", "VB")) or token in patterns.named:
            for head, relation, tail, confidence in patterns.taxonomy(token):
                one, other = patterns.term(head), patterns.term(tail)
                if one and other and _is_plausible(one, relation, other, confidence):
                    yield Statement(one, relation, other, Origin.PATTERN, confidence)
            for head, words, tail in patterns.wordings(token):
                first, second = patterns.named_term(head), patterns.named_term(tail)
                if first.text != second.text and first.kind != "date" and (second.kind != "date" or words != _BESIDE):
                    yield Statement(first, words, second, Origin.WORDING, WORDING_CONFIDENCE)


class _Patterns:
    def __init__(self, tree: Tree, mentions: Sequence[Mention]) -> None:
        self.tree = tree
        self.named = {mention.top: mention for mention in mentions}
        self.inside = {token for mention in mentions for token in range(mention.first, mention.last)}

    def named_term(self, token: int) -> Argument:
        mention = self.named[token]
        return Argument(mention.name, mention.kind, self.tree.span(mention.first, mention.last))

    def term(self, token: int) -> Argument | None:
        """A name, or a common noun in the singular with the words before it that narrow it."""
        tree, first = self.tree, token
        if token in self.named:
            return self.named_term(token)
        if token in self.inside or tree.tags[token] not in ("NN", "NNS", "JJ", "VBG") or tree.lemma(token) in _EMPTY:
            return None
        while token - first < 2 and first and self._narrows(first - 1, token):
            first -= 1
        text = " ".join(
            [*tree.lower[first:token], tree.lemma(token) if tree.tags[token] == "NNS" else tree.lower[token]]
        )
        span = tree.span(first, token + 1)
        is_word = tree.lower[token].isalpha() and tree.text[span.start - 1 : span.start] not in ("/", "\\", ".")
        return Argument(text, CONCEPT, span) if is_word else None

    def taxonomy(self, token: int) -> Iterator[Link]:
        tree = self.tree
        if tree.tags[token].startswith("VB") and token not in self.named and tree.roles[token] != "nsubj":
            yield from self._of_verb(token)
            return
        if token in self.named or self._is_generic(token):
            for noun in descriptions(tree, token):
                is_predicate = tree.roles[noun if tree.roles[noun] != "conj" else tree.heads[noun]] == "attr"
                if not self._is_stated(tree.heads[noun]) or not (is_predicate or self._is_apposed(token, noun)):
                    continue
                relation = PART_OF if tree.lemma(noun) in _PARTS else IS_A
                classes = self._objects(noun, "of") if tree.lemma(noun) in _SORTS | _PARTS else [noun]
                yield from (
                    (token, relation, general, _PREDICATED if is_predicate else 0.55)
                    for general in classes
                    if general not in self.named or relation == PART_OF
                )
        if token in self.named:
            return
        yield from ((example, IS_A, token, 0.6) for example in self._objects(token, "as", "including", "like"))
        if tree.roles[token] == "conj" and any(tree.lower[child] == "other" for child in tree.children(token, "amod")):
            for example in tree.upward(token)[1:]:
                yield example, IS_A, token, 0.6
                if tree.roles[example] != "conj":
                    break
        if self._is_attribute(token):
            owners = [*tree.children(token, "poss"), *self._objects(token, "of")]
            if (
                tree.roles[token] == "dobj"
                and tree.lemma(verb := tree.heads[token]) == "have"
                and self._is_stated(verb)
            ):
                owners += tree.subjects(verb)
            yield from ((owner, HAS_ATTRIBUTE, token, 0.5) for owner in owners if owner in self.named)

    def wordings(self, token: int) -> Iterator[tuple[int, str, int]]:
        tree = self.tree
        if token in self.named:
            yield from ((token, words, tail) for words, tail in self._onward(token, []) if words in _PLACING)
            yield from ((token, _BESIDE, child) for child in tree.children(token, "appos") if child in self.named)
            for noun in descriptions(tree, token):
                if noun not in self.named and self._is_stated(tree.heads[noun]):
                    yield from ((token, words, tail) for words, tail in self._onward(noun, [tree.lower[noun]]))
                    for owner in self.named.keys() & tree.children(noun, "poss", "amod", "compound"):
                        yield token, f"{tree.lower[noun]} of", owner
                    for verb in tree.children(noun, "acl", "relcl"):
                        yield from self._of_subjects([token] if tree.subjects(verb) == [noun] else [], verb)
        elif tree.tags[token].startswith("VB") and tree.lower[token] not in BE:
            yield from self._of_subjects(self.named.keys() & tree.subjects(token), token)

    def _of_subjects(self, subjects: Sequence[int] | set[int], verb: int) -> Iterator[tuple[int, str, int]]:
        if subjects and self._is_stated(verb):
            # In "born and raised in Raleigh", the second verb holds what both share.
            holder = verb + 2 if verb + 2 in self.tree.children(verb, "conj") else verb
            for words, tail in self._onward(holder, [self.tree.lower[verb]]):
                yield from ((subject, words, tail) for subject in subjects)

    def _onward(self, token: int, words: list[str]) -> Iterator[tuple[str, int]]:
        """The names that hang below a word, each with the words that lead to it."""
        tree = self.tree
        for child in tree.children(token, "dobj", "pobj", "prep", "agent", "dative", "npadvmod"):
            for member in tree.conjuncts(child):
                if member in self.named:
                    if words:
                        yield " ".join(words), member
                    if tree.roles[child] != "pobj" and words:  # "sold Acme to Zenith"
                        yield from self._onward(member, words)
                elif len(words) < 3 and tree.lower[member].isalpha() and not tree.is_denied(member):
                    yield from self._onward(member, [*words, tree.lower[member]])

    def _of_verb(self, verb: int) -> Iterator[Link]:
        tree = self.tree
        if tree.lemma(verb) in _COMPOSING and self._is_stated(verb):
            direct = [part for child in tree.children(verb, "dobj") for part in tree.conjuncts(child)]
            parts = [part for part in direct + self._objects(verb, "of") if not tree.is_denied(part)]
            yield from ((part, PART_OF, whole, 0.55) for whole in tree.subjects(verb) for part in parts)
        elif tree.lower[verb] in BE and self._is_stated(verb):
            qualities = [
                q
                for q in tree.children(verb, "acomp")
                if tree.tags[q] == "JJ" and not tree.children(q, "prep", "xcomp")
            ]
            yield from ((s, HAS_ATTRIBUTE, q, 0.5) for s in tree.subjects(verb) if s in self.named for q in qualities)

    def _objects(self, token: int, *prepositions: str) -> list[int]:
        tree = self.tree
        links = [link for link in tree.children(token, "prep") if tree.lower[link] in prepositions]
        links = [link for link in links if tree.lower[link] != "as" or tree.lower[link - 1] == "such"]
        return [member for link in links for noun in tree.children(link, "pobj") for member in tree.conjuncts(noun)]

    def _narrows(self, token: int, noun: int) -> bool:
        tree = self.tree
        plain = token not in self.inside and tree.lower[token].isalpha() and tree.lower[token] not in _VAGUE
        return (
            plain
            and tree.words[token - 1] != "-"
            and tree.roles[token] in ("compound", "amod")
            and tree.heads[token] <= noun
            and tree.tags[token] != "JJS"
        )

    def _is_apposed(self, name: int, noun: int) -> bool:
        """Whether a noun beside a name describes it. The parser also takes the members of a list for appositions."""
        tree = self.tree
        if name not in self.named or any(tree.tags[child] == "CD" for child in tree.children(noun)):
            return False
        is_title = noun + 1 == self.named[name].first or (tree.heads[noun] == name and noun < name)
        return is_title or bool(tree.children(noun, "det", "poss", "prep")) or tree.roles[noun] == "conj"

    def _is_generic(self, noun: int) -> bool:
        """Whether a subject speaks of all of its kind: "an octopus is", but not "the problem was"."""
        tree = self.tree
        narrowed = any(tree.lower[child] not in ("a", "an") for child in tree.children(noun, "det", "poss", "prep"))
        return tree.roles[noun] == "nsubj" and tree.lower[tree.heads[noun]] in ("is", "are") and not narrowed

    def _is_stated(self, verb: int) -> bool:
        tree = self.tree
        hedged = any(tree.lower[child] in _UNSURE for child in tree.children(verb, "mark", "aux"))
        shares = tree.roles[verb] == "conj" and not tree.children(verb, "aux", "auxpass", "nsubj", "nsubjpass")
        denied = tree.is_denied(verb) or (shares and tree.is_denied(tree.heads[verb]))
        return not (hedged or denied or any(map(tree.is_denied, tree.children(verb, "nsubj", "nsubjpass"))))

    def _is_attribute(self, noun: int) -> bool:
        word = self.tree.lemma(noun)
        return word in ("population", "area") or categories(word)[:1] == (ATTRIBUTE,)


def _is_plausible(head: Argument, relation: str, tail: Argument, confidence: float) -> bool:
    if head.text == tail.text or "date" in (head.kind, tail.kind):
        return False
    if relation != IS_A or confidence >= _PREDICATED:  # The pattern is then surer than the tagger's kind.
        return True
    # A misread list can make a town a "pedestrian". A noun that WordNet does not know is let through.
    noun = tail.text.rpartition(" ")[2]
    if head.kind == CONCEPT and categories(noun)[:1] == (PERSON,):
        return PERSON in categories(head.text.rpartition(" ")[2])
    fitting = _CLASSES.get(head.kind) if head.kind != "person" or " " in head.text else None
    return noun.isascii() and not (fitting and categories(noun) and fitting.isdisjoint(categories(noun)))
