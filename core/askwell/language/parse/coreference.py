"""What each name, pronoun and description in a document stands for."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from askwell.language.parse.aliases import group_names
from askwell.language.parse.named_entities import Name, find_names, is_institution
from askwell.language.parse.tree import BE, PERSON, SUBJECTS, Tree, categories
from askwell.language.text.names import name_key
from askwell.language.text.words import PRONOUNS

Form = Literal["name", "pronoun", "description"]

_PRONOUNS = PRONOUNS | {"himself": "he", "herself": "she", "them": "", "theirs": ""}
"""The last two are left unresolved."""
_GENDERED = {
    **dict.fromkeys(["mr", "sir", "lord", "king", "prince", "father", "son", "brother", "husband", "man"], "he"),
    **dict.fromkeys(["mrs", "ms", "lady", "queen", "princess", "mother", "daughter", "sister", "wife", "woman"], "she"),
}
_USUAL_NOUNS = {
    "organisation": {"company", "firm", "band", "group", "club", "team", "party", "organization", "organisation"},
    "work": {"album", "song", "film", "book", "novel", "series", "show", "game", "single"},
    "place": {"city", "town", "village"},
}
_ALSO_FIRMS = frozenset(
    """broadcaster carrier champion competitor contractor developer distributor host leader maker manufacturer member
    operator owner parent partner predecessor producer provider publisher retailer rival sponsor successor supplier
    winner""".split()  # noqa: SIM905
)
_SINGULAR = ("NN", "NNP")
_WELL_ATTESTED = 6
_PROMINENCE = {"nsubj": 3.0, "nsubjpass": 3.0, "poss": 1.5, "dobj": 1.0, "attr": 0.8}
_REACH = {"he": 12, "she": 12, "it": 1, "they": 1, "the": 10}
"""How many sentences back each kind of word may point."""


@dataclass(frozen=True, slots=True)
class Mention:
    first: int
    last: int
    """The token after it."""
    top: int
    """The token that governs it."""
    form: Form
    name: str
    """The fullest name that the document has for the thing."""
    kind: str


def find_mentions(tree: Tree, apart: Collection[str] = ()) -> list[Mention]:
    """In order. Names whose keys are `apart` stand only for themselves."""
    names = find_names(tree)
    return _Discourse(tree, names, group_names(tree, names, apart)).read()


def descriptions(tree: Tree, token: int) -> Iterator[int]:
    """The common nouns that say what a token is: by apposition, as a title before it, or after "is"."""
    head, role = tree.heads[token], tree.roles[token]
    nouns = [*tree.children(token, "appos"), *([head] if role == "appos" else [])]
    nouns += [child for child in tree.children(token, "compound", "nmod") if tree.words[child].islower()]
    verbs = [*(tree.conjuncts(head) if role == "nsubj" else ()), *tree.children(token, "relcl")]
    for verb in verbs:
        if tree.lower[verb] in BE and token in tree.subjects(verb) and not tree.is_denied(verb):
            nouns += [noun for child in tree.children(verb, "attr") for noun in tree.conjuncts(child)]
    for noun in nouns:
        is_noun = tree.tags[noun] in ("NN", "NNS") or (tree.tags[noun] == "JJ" and tree.children(noun, "det"))
        if is_noun and not tree.is_denied(noun):
            yield noun
            if tree.heads[noun] == token:
                yield from (other for other in tree.children(noun, "conj") if tree.tags[other] == "NN")


class _Discourse:
    """Reads from left to right, remembering what was mentioned, how prominently, and what it was called."""

    def __init__(self, tree: Tree, names: Sequence[Name], fullest: dict[str, Name]) -> None:
        self.tree, self.fullest = tree, fullest
        self.names = {name.first: name for name in names}
        self.recent: deque[Mention] = deque(maxlen=60)
        self.genders: dict[str, str] = {}
        self.nouns: dict[str, set[str]] = defaultdict(set)
        self.kinds: dict[str, str] = {}
        tagged = Counter((fullest[name_key(name.text)].text, name.kind == "person") for name in names)
        self.impersonal = {
            name.text
            for name in fullest.values()
            if is_institution(name.text) or tagged[name.text, False] >= _WELL_ATTESTED * (1 + tagged[name.text, True])
        }
        """Names that one stray "he" must not turn into a person's."""
        self.last_subject = -1
        self.topic = ""

    def read(self) -> list[Mention]:
        tree, found, token = self.tree, [], 0
        while token < len(tree):
            mention = self._name(token) or self._pronoun(token) or self._description(token)
            if mention:
                found.append(mention)
                if mention.kind not in ("date", "nationality"):
                    self._remember(mention)
            top = mention.top if mention else token
            if tree.roles[top] in SUBJECTS and tree.roles[tree.heads[top]] == "ROOT":
                self.last_subject = top
            token = mention.last if mention else token + 1
        return [Mention(m.first, m.last, m.top, m.form, m.name, self.kinds.get(m.name, m.kind)) for m in found]

    def _remember(self, mention: Mention) -> None:
        tree = self.tree
        self.recent.append(mention)
        self.topic = self.topic or mention.name
        nouns = [tree.lemma(noun) for noun in descriptions(tree, mention.top)]
        self.nouns[mention.name].update(nouns, [mention.name.split(" of ")[0].split()[-1].lower()])
        for word in (*nouns, tree.lower[mention.first - 1].rstrip(".")):
            if word in _GENDERED and mention.form == "name":
                self.genders.setdefault(mention.name, _GENDERED[word])
        # What the text calls a thing is surer than the tagger's guess.
        if nouns and mention.name not in self.kinds:
            if categories(nouns[0])[:1] == (PERSON,):
                if nouns[0] not in _ALSO_FIRMS and mention.kind != "place" and mention.name not in self.impersonal:
                    self.kinds[mention.name] = "person"
            elif mention.kind == "person" and tree.roles[mention.top] == "nsubj":
                usual = (kind for kind, words in _USUAL_NOUNS.items() if nouns[0] in words)
                self.kinds[mention.name] = next(usual, "person")

    def _name(self, token: int) -> Mention | None:
        if not (name := self.names.get(token)):
            return None
        fullest = self.fullest[name_key(name.text)]
        return Mention(token, name.last, self.tree.top(token, name.last), "name", fullest.text, fullest.kind)

    def _pronoun(self, token: int) -> Mention | None:
        tree = self.tree
        pronoun = _PRONOUNS.get(tree.lower[token])
        if not pronoun or not tree.tags[token].startswith("PRP"):
            return None
        if pronoun in ("he", "she"):
            # "Edison hired him": an object is not its own verb's subject.
            rivals = tree.subjects(tree.heads[token]) if tree.lower[token] in ("him", "her") else []
            people = [m for m in self._within(token, pronoun) if self._may_be(m, pronoun)]
            excluded = {m.name for m in people if m.top in rivals}
            chosen = self._most_salient(token, [m for m in people if m.name not in excluded])
            if not people and (chosen := self._unexplained_subject(token)):
                self.kinds[chosen.name] = "person"
            if chosen:
                self.genders.setdefault(chosen.name, pronoun)
        else:
            if tree.roles[token] not in (*SUBJECTS, "poss") or self._is_empty(token):
                return None
            subjects = (m for m in self._within(token, pronoun) if m.top == self.last_subject)
            chosen = next((m for m in subjects if self._may_be(m, pronoun)), None)
        return chosen and Mention(token, token + 1, token, "pronoun", chosen.name, chosen.kind)

    def _description(self, token: int) -> Mention | None:
        """As "the company", with nothing after the noun to say which one."""
        tree, noun = self.tree, token + 1
        if tree.lower[token] not in ("the", "this") or tree.heads[token] != noun or tree.tags[noun] not in _SINGULAR:
            return None
        if noun in self.names or tree.children(noun, "appos", "relcl") or tree.lower[noun + 1 : noun + 2] == ["of"]:
            return None
        word, near = tree.lower[noun], self._within(token, "the")
        called = [m for m in near if word in self.nouns[m.name]]
        usual = [m for m in near[:8] if word in _USUAL_NOUNS.get(m.kind, ())]
        chosen = self._most_salient(token, called or usual)
        return chosen and Mention(token, noun + 1, noun, "description", chosen.name, chosen.kind)

    def _unexplained_subject(self, token: int) -> Mention | None:
        """A "he" with no person to stand for shows that the tagger took one for something else."""
        subjects = (m for m in self._within(token, "it") if m.top == self.last_subject and m.form == "name")
        return next((m for m in subjects if m.kind != "place" and m.name not in self.impersonal), None)

    def _within(self, token: int, word: str) -> list[Mention]:
        earliest = self.tree.sentence_of[token] - _REACH[word]
        return [mention for mention in reversed(self.recent) if self.tree.sentence_of[mention.top] >= earliest]

    def _may_be(self, mention: Mention, pronoun: str) -> bool:
        kind = self.kinds.get(mention.name, mention.kind)
        if pronoun in ("it", "they"):
            return kind != "person" if pronoun == "it" else kind == "organisation"
        return kind == "person" and self.genders.get(mention.name, pronoun) == pronoun

    def _most_salient(self, token: int, candidates: Sequence[Mention]) -> Mention | None:
        tree = self.tree
        salience: dict[str, float] = defaultdict(float)
        for mention in candidates:
            age = tree.sentence_of[token] - tree.sentence_of[mention.top]
            weight = _PROMINENCE.get(tree.roles[mention.top], 0.5) * (1.5 if mention.name == self.topic else 1)
            salience[mention.name] += weight * 0.5**age
        return max(candidates, key=lambda mention: salience[mention.name], default=None)

    def _is_empty(self, token: int) -> bool:
        """As in "it is clear that" and "it is hard to"."""
        verb = self.tree.heads[token]
        return bool(
            self.tree.children(verb, "ccomp") or (self.tree.lower[verb] in BE and self.tree.children(verb, "xcomp"))
        )
