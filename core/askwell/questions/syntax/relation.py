"""What a question asks about, read off its parse: the focus, the lexical answer type and the relation."""

from askwell.language.wordnet import wordnet
from askwell.questions.analysis import Relation, Role
from askwell.questions.syntax.head_word import AUXILIARIES, BE, COMMANDS, WH_WORDS
from askwell.questions.syntax.parsing import Parsed, span_of
from askwell.questions.syntax.word_order import ADVERB_ROLES, inverted_relation

_ROLES = {
    "nsubj": "subject",
    "csubj": "subject",
    "agent": "subject",
    "nsubjpass": "object",
    "dobj": "object",
    "attr": "complement",
    "acomp": "complement",
    "oprd": "complement",
    "xcomp": "complement",
    "ccomp": "complement",
    "dative": "to",
    "npadvmod": "time",
    "poss": "of",
}


def lexical_type(question: Parsed, informer: range) -> str | None:
    """The informer in its dictionary form, if it is a noun."""
    words = [question.words[place] for place in informer if question.tokens[place].tag != "POS"]
    if not words or words[0] in WH_WORDS | AUXILIARIES or not _is_noun(question, informer[len(words) - 1]):
        return None
    last = question.tokens[informer[len(words) - 1]]
    lemmas = wordnet().lemmas(words[-1])
    singular = last.lemma if last.lemma in lemmas or not lemmas else lemmas[0]
    return " ".join([*words[:-1], singular]).replace(" - ", "-")


def _is_noun(question: Parsed, place: int) -> bool:
    follows_what = place > 0 and question.words[place - 1] == "which"
    return question.tokens[place].tag.startswith("NN") or follows_what


def focus_of(question: Parsed, informer: range) -> range:
    """The words that the answer could replace: the question word's phrase, or the phrase that it is equated with."""
    tokens, words, wh = question.tokens, question.words, question.outline.wh
    nominal = lexical_type(question, informer) is not None
    if wh is None:
        return informer if nominal else range(0)
    between = words[wh + 1 : informer.start]
    if nominal and informer.start > wh:
        equated = words[wh] in COMMANDS or (between and between[0] in BE)
        if equated or not any(word in AUXILIARIES - {"'s"} for word in between):
            return range(wh + 1 + (between[0] in BE if between else 0) if equated else wh, informer.stop)
    stop = wh + 1
    if words[wh] == "how" and stop < len(words) and tokens[stop].tag[:2] in ("JJ", "RB"):
        stop += 1
    if words[stop - 1] in ("many", "much", "whose"):
        while stop < len(words) and tokens[stop].tag[:2] in ("NN", "JJ"):
            stop += 1
    return range(wh, stop)


def relation_of(question: Parsed, informer: range, focus: range) -> Relation | None:
    """The main verb with its arguments or, in "What is the capital of Japan?", the noun with its own."""
    if inverted := inverted_relation(question, focus):
        return inverted
    tokens, words = question.tokens, question.words
    verb = _main_verb(question, focus)
    noun = lexical_type(question, informer)
    if noun and (verb is None or (words[verb] in BE and question.outline.wh not in focus)):
        roles = _roles(question, informer[-1], range(0))
        asked = Role("value", span_of(tokens, focus or informer), asked=True)
        return Relation(noun, span_of(tokens, informer), (asked, *roles))
    if verb is None:
        return None
    roles = _roles(question, verb, focus)
    particles = [words[place] for place in question.tree.children(verb, "prt")]
    if focus and not any(role.asked for role in roles):
        taken = {role.name for role in roles}
        name = ADVERB_ROLES.get(words[focus[0]]) or next(
            (one for one in ("subject", "object") if one not in taken), "value"
        )
        roles.insert(0, Role(name, span_of(tokens, focus), asked=True))
    return Relation(" ".join([tokens[verb].lemma, *particles]), tokens[verb].span, tuple(roles))


def _main_verb(question: Parsed, focus: range) -> int | None:
    """The nearest verb above the focus, or else the root."""
    tokens, words, line = question.tokens, question.words, question.tree.upward(focus[-1] if focus else 0)
    place = next((one for one in line if focus and one not in focus and tokens[one].tag.startswith("VB")), line[-1])
    if tokens[place].dependency in ("aux", "auxpass"):
        place = tokens[place].head
    return place if tokens[place].tag.startswith("VB") and place not in focus and words[place] not in COMMANDS else None


def _roles(question: Parsed, governor: int, focus: range) -> list[Role]:
    tokens, words, roles = question.tokens, question.words, list[Role]()
    for child in question.tree.children(governor):
        arc = tokens[child].dependency
        places = sorted(place for place in question.tree.subtree(child) if tokens[place].tag != ".")
        name = _ROLES.get(arc) or (words[child] if arc == "prep" else None)
        if arc in ("prep", "agent", "poss"):
            places = [place for place in places if (place != child or arc == "poss") and tokens[place].tag != "POS"]
        if any(place in focus for place in places) or (arc == "prep" and not places and focus):
            name = ADVERB_ROLES.get(words[focus[0]]) if len(focus) == 1 and arc == "advmod" else name
            if name:
                # A stranded preposition, as in "What is it made of?", knows the role best.
                roles = [role for role in roles if not role.asked]
                roles.append(Role(name, span_of(tokens, focus), asked=True))
        elif name and places:
            roles.append(Role(name, span_of(tokens, range(places[0], places[-1] + 1))))
    return roles
