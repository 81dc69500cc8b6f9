"""One question's way through the stages: which sentences and candidates each one gets, and in what order."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from askwell.answers import features as F
from askwell.answers.features import Features
from askwell.answers.query import Query
from askwell.answers.ranking.confidence import Ranked, with_confidences
from askwell.answers.ranking.linear import question_class
from askwell.answers.ranking.merging import merge
from askwell.answers.ranking.ranker import Ranker
from askwell.answers.retrieval.candidates import Candidate, SentenceTree
from askwell.answers.retrieval.sentences import Excerpts, Sentence, sentences_of
from askwell.answers.rounds import SURE, Budget, Round
from askwell.answers.scoring.parse_scorers import SentenceScorer, score_kinds
from askwell.answers.scoring.reader_scorer import ReaderWindow, WindowScores, windows_around
from askwell.answers.scoring.type_match import TypeMatch, question_features
from askwell.documents.annotations import Annotations
from askwell.knowledge.knowledge import Knowledge
from askwell.language.models import neural
from askwell.language.text.words import STOPWORDS, normal_words
from askwell.learning.trainer import sigmoid, softmax
from askwell.search.index.snapshot import Snapshot

PASSAGES = 300
KEPT = 100
"""Candidates that pass the soft filter."""
ANSWERS = 8
SEARCHED_AGAIN = 4
KNOWN_KIND = 2.0
"""The log-odds gained by a name that other sentences call what is asked for: about what its own sentence's saying so
gains it when no reader has seen that."""


@dataclass(frozen=True)
class Corpus:
    """Where the stages get their material."""

    snapshot: Snapshot
    excerpts: Excerpts
    annotations: Annotations
    knowledge: Knowledge | None = None
    reranker: Callable[[], neural.Reranker] = neural.reranker
    reader: Callable[[], neural.Reader] = neural.reader
    large_reader: Callable[[], neural.Reader] = neural.large_reader


class Pipeline:
    def __init__(
        self,
        query: Query,
        ranker: Ranker,
        sources: Corpus,
        documents: Collection[int] | None = None,
        type_weight: float = 0,
    ) -> None:
        """`type_weight` is the log-odds that a candidate gains by fitting the answer type, beyond what was learned."""
        self.query, self.ranker, self.sources, self.type_weight = query, ranker, sources, type_weight
        self.documents = documents
        self.kind = question_class(query.analysis.answer_type)
        self.passages = sources.snapshot.passages(query.search_weights, PASSAGES, documents)
        self.sentences: list[Sentence] = []
        self.examined: dict[Sentence, SentenceScorer] = {}
        self.kept: list[Candidate] = []
        self.reads: list[WindowScores] = []
        self.ranked: list[Ranked] = []
        self.chances: dict[Sentence, float] = {}
        self.depth = "plain"
        self.found = 0.0
        self.passages_split = 0
        self._wanted = TypeMatch.shipped().wanted(question_features(query))

    def rounds(self, plan: Sequence[Round]) -> Iterator[Round]:
        """Run a plan, pausing before each further round that is needed."""
        for step in filter(self.needs, plan):
            if step is not plan[0]:
                yield step
            self.gather(step)
            self.rank(step.depth)

    def needs(self, step: Round) -> bool:
        """Whether the first answer is still in enough doubt for a round."""
        return bool(self.passages) and (not self.ranked or self.ranked[0].confidence < step.below)

    @property
    def is_answered(self) -> bool:
        """A terse question gives `found` little to go on, so a sure answer is given whatever that says."""
        is_found = self.found >= self.ranker.thresholds.get(self.depth, 1)
        return bool(self.ranked) and (is_found or self.ranked[0].confidence >= SURE)

    def gather(self, step: Round) -> None:
        """Run a round's stages, which leave their features on sentences and candidates."""
        self.search(step.passages)
        self.examine(step.parsed.spend(self.sentences, self.sentence_probabilities(self.sentences, "sentence")))
        weights = self.filter()
        if step.reranked:
            self.rerank(step.reranked.spend(list(weights), np.array(list(weights.values()))))
        if step.read:
            reranked = self.reranked
            self.read(step.read.spend(reranked, self.sentence_probabilities(reranked, "choice")))
        if step.reread:
            self.reread(step.reread)
            self.search_again()

    def search(self, passages: int) -> None:
        """Split the best passages into sentences."""
        chosen = range(self.passages_split, min(passages, len(self.passages)))
        if not chosen:
            return
        self.passages_split = chosen.stop
        new = sentences_of(self.query, self.passages, chosen, self.sources.excerpts, self.sources.knowledge)
        originals = {tuple(one.excerpt.stems[one.number]): one for one in self.sentences}
        for place in np.argsort(-self.sentence_probabilities(new, "sentence"), kind="stable"):
            sentence = new[place]
            original = originals.setdefault(tuple(sentence.excerpt.stems[sentence.number]), sentence)
            is_copy = original is not sentence and original.text.split() == sentence.text.split()
            (original.copies if is_copy else self.sentences).append(sentence)

    def sentence_probabilities(self, sentences: Sequence[Sentence], model: str) -> np.ndarray:
        return self.ranker.models[model].probabilities([sentence.features for sentence in sentences], self.kind)

    def examine(self, sentences: Sequence[Sentence]) -> None:
        """Parse sentences, and make and score their candidates."""
        new = [sentence for sentence in sentences if sentence not in self.examined]
        plain = [one for one in new if one.excerpt.rendering.copies is None]
        worded = [one for one in new if one.excerpt.rendering.copies is not None]
        parses = self.sources.annotations.of_sentences([(one.excerpt.id, one.span) for one in plain])
        parses += self.sources.annotations.of_texts([(one.span.start, one.text) for one in worded])
        parsed = dict(zip(plain + worded, parses, strict=True))
        for sentence in new:
            tokens = SentenceTree(sentence.excerpt.text, parsed[sentence])
            self.examined[sentence] = SentenceScorer(self.query, sentence, tokens, self._wanted, self.ranker.profiles)
        if self.sources.knowledge and (kind := self.query.analysis.lexical_type):
            made = [candidate for sentence in new for candidate in self.examined[sentence].candidates.values()]
            score_kinds(made, kind, self.sources.knowledge)

    @property
    def candidates(self) -> list[Candidate]:
        return [candidate for examined in self.examined.values() for candidate in examined.candidates.values()]

    @property
    def reranked(self) -> list[Sentence]:
        return [sentence for sentence in self.examined if F.RERANKED in sentence.features]

    def best_sentences(self) -> list[Sentence]:
        """The sentences examined, those likeliest to hold the answer first."""
        reranked = self.reranked
        relevance = dict(zip(reranked, self.sentence_probabilities(reranked, "choice").tolist(), strict=True))
        return sorted(self.examined, key=lambda one: -(self.chances.get(one, 0) + 1e-6) * relevance.get(one, 1e-9))

    def filter(self) -> dict[Sentence, float]:
        """Keep the likeliest candidates, and give each sentence's chance of holding the answer."""
        candidates, sentences = self.candidates, list(self.examined)
        scores = self.scores(candidates, "filter")
        self.kept = [candidates[place] for place in np.argsort(-scores, kind="stable")[:KEPT]]
        # A reader may find an answer that is no candidate yet, so the sentence's own chance counts too.
        chances = dict(zip(sentences, (0.3 * self.sentence_probabilities(sentences, "sentence")).tolist(), strict=True))
        for candidate, probability in zip(candidates, softmax(scores).tolist(), strict=True):
            chances[candidate.sentence] += 0.7 * probability
        for sentence, chance in chances.items():
            sentence.features |= F.SENTENCE_CHANCE.of(chance + 1e-6)
        return chances

    def rerank(self, sentences: Sequence[Sentence]) -> None:
        new = [sentence for sentence in sentences if F.RERANKED not in sentence.features]
        texts = [f"{one.context}: {one.text}" if one.context else one.text for one in new]
        for sentence, score in zip(new, self.sources.reranker().scores(self.query.worded, texts).tolist(), strict=True):
            sentence.features |= {F.RERANKED: 1, F.RERANKER_SCORE: score, F.RERANKER_ABOVE_4: max(score - 4, 0)}

    def read(self, sentences: Sequence[Sentence]) -> None:
        """Read each sentence after the one before it, which says who "he" is."""
        done = {sentence for read in self.reads for sentence in read.window.sentences}
        new = [sentence for sentence in sentences if sentence not in done]
        for window in windows_around(new, before=1, after=0, sentences=self.sentences):
            self._read(F.READER, self.sources.reader(), window)

    def reread(self, budget: Budget) -> None:
        """Give the large reader the passages of the leading answers, with more around them."""
        leading = budget.spend(list(self.chances), np.array(list(self.chances.values())))
        for window in windows_around(leading, before=2, after=1, sentences=self.sentences):
            self._read(F.LARGE_READER, self.sources.large_reader(), window)

    def search_again(self) -> None:
        """Add each leading answer to the search, and count the passages that have both it and the question's words."""
        support = {}
        for answer in self.ranked[:SEARCHED_AGAIN]:
            words = [word for word in normal_words(answer.merged.best.text) if word not in STOPWORDS]
            passages = self.sources.snapshot.passages(
                self.query.search_weights | dict.fromkeys(words, 1), 5, self.documents
            )
            on_topic = {passage[:3] for passage in passages} & {passage[:3] for passage in self.passages[:30]}
            texts = (self.sources.excerpts.get(id, start, end).document.text[start:end] for id, start, end in on_topic)
            support[answer.merged.best.text] = sum(answer.merged.best.text in text for text in texts)
        for candidate in self.candidates:
            if candidate.text in support:
                candidate.features |= {F.SUPPORT_SEARCHED: 1, **F.SUPPORTING_PASSAGES.of(support[candidate.text])}

    def _read(self, stage: F.ReaderStage, reader: neural.Reader, window: ReaderWindow) -> None:
        read = WindowScores(stage, reader, self.query, window)
        self.reads.append(read)
        spans = [(sentence, span) for sentence, span in read.spans() if sentence in self.sentences]
        self.examine(list(dict.fromkeys(sentence for sentence, _ in spans)))
        for sentence, span in spans:
            self.examined[sentence].candidate(span).features[F.READERS_SPAN] = 1

    def finalists(self) -> list[Candidate]:
        """What passed the filter and what the readers chose, with the readers' scores."""
        if not self.reads:
            return self.kept
        chosen = [candidate for candidate in self.candidates if F.READERS_SPAN in candidate.features]
        finalists = list(dict.fromkeys(chosen + self.kept))
        for candidate in finalists:
            # Of two readings of a sentence, the one that had the sentence before it counts.
            reads = [read for read in self.reads if candidate.sentence in read.window.sentences]
            for read in sorted(reads, key=lambda read: read.window.sentences[0] is not candidate.sentence):
                candidate.features |= read.features(candidate.span)
        return finalists

    def scores(self, candidates: Sequence[Candidate], model: str) -> np.ndarray:
        linear, sentences = self.ranker.models[model], list(self.examined)
        shared = dict(zip(sentences, linear.scores([one.features for one in sentences], self.kind), strict=True))
        scores = linear.scores([candidate.features for candidate in candidates], self.kind)
        return scores + [shared[one.sentence] + self.type_bonus(one.features) for one in candidates]

    def type_bonus(self, features: Features) -> float:
        """For what the user and the graph know of types, which the shipped models were not trained with."""
        return self.type_weight * features[F.TYPE_FITS] + KNOWN_KIND * features.get(F.KNOWN_AS_INFORMER, 0)

    def rank(self, depth: str) -> None:
        """Score the finalists with the models for this depth of reading, and merge them into answers."""
        self.depth, self.ranked, finalists = depth, [], self.finalists()
        if not finalists:
            return
        scores = self.scores(finalists, f"{depth}/rank")
        if self.ranker.learned:
            scores += [self.ranker.adjustment(candidate.all_features) for candidate in finalists]
        probabilities = softmax(scores)
        self.chances = {}
        for candidate, probability in zip(finalists, probabilities.tolist(), strict=True):
            self.chances[candidate.sentence] = self.chances.get(candidate.sentence, 0) + probability
        mentions = [(finalists[place], probabilities[place]) for place in np.argsort(-scores, kind="stable")]
        answers = merge(mentions, self.sources.knowledge)[:ANSWERS]
        self.ranked = with_confidences(answers, self.query, self.ranker, depth)
        self.found = sigmoid(self.ranker.models[f"{depth}/found"].scores([self.ranked[0].features], self.kind)).item()
