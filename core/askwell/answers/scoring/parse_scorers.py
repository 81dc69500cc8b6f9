"""The scorers that need a parse: type, proximity, word sequence, grammar and places."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from askwell.answers import features as F
from askwell.answers.constraints.objections import objections
from askwell.answers.features import Features
from askwell.answers.query import PLACES, Query
from askwell.answers.retrieval.candidates import Candidate, SentenceTree
from askwell.answers.retrieval.sentences import Sentence, label_stems
from askwell.answers.scoring.type_fit import Profile, type_fit
from askwell.answers.scoring.type_match import candidate_features
from askwell.knowledge.knowledge import Knowledge
from askwell.language.text.words import STOPWORDS, stem
from askwell.language.wordnet import wordnet
from askwell.spans import Span

_DISTANCES, _BANDS = list(F.WITHIN), list(F.WITHIN.values())
_LINKS = frozenset({"appos", "attr", "compound", "nsubj", "conj", "nmod"})


class SentenceScorer:
    """A parsed sentence beside the question. It makes and scores the sentence's candidates."""

    def __init__(
        self,
        query: Query,
        sentence: Sentence,
        tokens: SentenceTree,
        wanted: Mapping[str, float],
        profiles: Mapping[str, Profile],
    ) -> None:
        self.query, self.sentence, self.tokens = query, sentence, tokens
        self._wanted, self._profiles = wanted, profiles
        self._stems = list(map(stem, tokens.words))
        self._matches: defaultdict[int, list[int]] = defaultdict(list)
        for place, word in enumerate(self._stems):
            if word in query.term_of:
                self._matches[query.term_of[word]].append(place)
        sentence.features |= self._sentence_features()
        self.candidates: dict[Span, Candidate] = {}
        rendering = sentence.excerpt.rendering
        self._labels = {span: label for span, label in rendering.labels.items() if sentence.span.contains(span)}
        spans = [tokens.span(places.start, places.stop) for places in tokens.phrases]
        for span in (*spans, *(rendering.own_words(sentence.span) if rendering.is_table else self._labels)):
            if rendering.source(span):
                self.candidate(span)

    def candidate(self, span: Span) -> Candidate:
        """The candidate at a span, made and scored if it is new."""
        if span not in self.candidates:
            candidate = self.candidates[span] = Candidate.at(self.sentence, self.tokens, span)
            for scorer in (self._form, self._type, self._label, self._proximity, self._sequence, self._grammar):
                scorer(candidate, candidate.features)
        return self.candidates[span]

    def whole_sentence(self) -> None:
        """For a sentence with no phrase to mark, such as "No." """
        if spans := self.sentence.excerpt.rendering.own_words(self.sentence.span):
            self.candidate(spans[-1])

    def objects_to(self, candidate: Candidate) -> bool:
        """Few candidates get far enough to be worth this."""
        candidate.features |= objections(self.query, candidate)
        return candidate.is_ruled_out

    def _sentence_features(self) -> Features:
        query, steps = self.query, self._steps
        aligned = sum(
            min(steps[upper][place] for place in self._matches[lower]) <= 2
            for lower, upper in query.edges
            if lower in steps and upper in steps
        )
        features = {F.EDGES_ALIGNED: aligned / (len(query.edges) + 1)}
        if query.place_terms:
            agree = not query.place_terms.isdisjoint(steps) or any(
                query.term_of.get(word) in query.place_terms for word in label_stems(self.sentence.context)
            )
            differ = not agree and any(label in PLACES for label, _, _ in self.tokens.entities)
            features |= {F.PLACES.agree: agree, F.PLACES.differ: differ}
        return features

    @cached_property
    def _steps(self) -> dict[int, list[int]]:
        """For each term found, how many edges of the parse lie between it and each token."""
        return {term: self.tokens.distances(places) for term, places in self._matches.items()}

    def _form(self, candidate: Candidate, features: Features) -> None:
        tokens, places = self.tokens, candidate.places
        bare = tokens.trimmed(places)
        echoed = sum(self._stems[place] in self.query.term_of for place in bare)
        features[tokens.phrases.get(bare, F.OTHER_SPAN)] = 1
        features |= F.CANDIDATE_LENGTH.of(len(places))
        features[F.REPEATS_QUESTION] = echoed / max(len(bare), 1)
        features[F.ONLY_REPEATS_QUESTION] = echoed == len(bare)
        features[F.OPENS_WITH_PREPOSITION] = tokens.tags[places.start] == "IN"
        features[F.CUTS_A_NAME] = any(
            first < edge < last for _, first, last in tokens.entities for edge in (bare.start, bare.stop)
        )

    def _type(self, candidate: Candidate, features: Features) -> None:
        tokens, head, analysis = self.tokens, candidate.head, self.query.analysis
        seen = candidate_features(tokens, candidate.places, head)
        features[F.TYPE_MATCH] = sum(filter(None, map(self._wanted.get, seen)))
        features[F.TYPE_FITS] = type_fit(analysis.answer_type, candidate, self._profiles)
        if informer := self.query.informer_stem:
            above = tokens.heads[head]
            named = informer in self._stems[candidate.places.start : candidate.places.stop]
            features[F.HOLDS_INFORMER] = named
            features[F.KIND_OF_INFORMER] = analysis.sense in wordnet().kinds(tokens.words[head])
            features[F.CALLED_INFORMER] = not named and (
                (self._stems[above] == informer and tokens.roles[head] in _LINKS | {"amod", "nummod"})
                or any(word == informer and tokens.heads[place] == head for place, word in enumerate(self._stems))
            )

    def _label(self, candidate: Candidate, features: Features) -> None:
        """For a candidate in a cell or a labelled value: whether that is the column or the label that is asked for."""
        for span, label in self._labels.items():
            if span.contains(candidate.span) and (stems := set(label_stems(label)) - STOPWORDS):
                query = self.query
                asked = {word for word in stems if word in query.term_of or word in query.synonym_of}
                features[F.IS_VALUE] = span == candidate.span
                features[F.LABEL_ASKED] = len(asked) / len(stems)
                features[F.LABEL_ALL_ASKED], features[F.LABEL_UNASKED] = asked == stems, not asked
                features[F.LABEL_COVERS] = sum(query.shares[term] for term in query.terms_in(stems))
                features[F.LABEL_IS_INFORMER] = query.informer_stem in stems

    def _proximity(self, candidate: Candidate, features: Features) -> None:
        first, last = candidate.places.start, candidate.places.stop - 1
        for term, places in self._matches.items():
            gaps = [first - place if place < first else place - last for place in places if not first <= place <= last]
            if gaps:
                band = _BANDS[bisect_left(_DISTANCES, min(*gaps, _DISTANCES[-1]))]
                features[band] = features.get(band, 0) + self.query.shares[term]

    def _sequence(self, candidate: Candidate, features: Features) -> None:
        """How far the words on each side run on as they do in the question."""
        stems, bigrams = self._stems, self.query.bigrams
        left, right = candidate.places.start - 1, candidate.places.stop
        before = after = 0
        while left - before > 0 and (stems[left - before - 1], stems[left - before]) in bigrams:
            before += 1
        while right + after + 1 < len(stems) and (stems[right + after], stems[right + after + 1]) in bigrams:
            after += 1
        features |= F.RUN_BEFORE.of(before)
        features |= F.RUN_AFTER.of(after)

    def _grammar(self, candidate: Candidate, features: Features) -> None:
        """Whether the candidate stands in the sentence's graph where the asking word stands in the question's."""
        head, (role, preposition, governor) = candidate.head, self.query.gap
        outside = {term: steps[head] for term, steps in self._steps.items() if steps[head]}
        features[F.NEAR_QUESTION_WORDS] = sum(self.query.shares[t] / n for t, n in outside.items())
        features[F.SAME_ROLE] = self.tokens.roles[head] == role
        features[F.SAME_PREPOSITION] = self.tokens.words[self.tokens.heads[head]].lower() == preposition
        if governor in outside:
            features[F.NEAR_GOVERNOR] = 1 / outside[governor]


def score_kinds(candidates: Sequence[Candidate], kind: str, knowledge: Knowledge) -> None:
    """How strongly the documents, anywhere, call each name what the question asks for."""
    names = [candidate for candidate in candidates if candidate.is_name]
    for candidate, strength in zip(names, knowledge.kinds([one.text for one in names], kind), strict=True):
        if strength:
            candidate.features |= {
                F.KNOWN_AS_INFORMER: strength,
                F.TYPE_FITS: max(candidate.features[F.TYPE_FITS], strength),
            }
