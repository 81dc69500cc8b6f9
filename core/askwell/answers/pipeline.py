"""One question's way through the stages: which sentences and candidates each one gets, and in what order."""

from collections.abc import Iterator, Sequence

import numpy as np

from askwell.answers import features as F
from askwell.answers.constraints.scope import Scope
from askwell.answers.corpus import Corpus
from askwell.answers.features import Features
from askwell.answers.passage_search import by_chance, reranked_chunks
from askwell.answers.query import Query
from askwell.answers.ranking.confidence import Ranked, with_confidences
from askwell.answers.ranking.linear import question_class
from askwell.answers.ranking.merging import merge
from askwell.answers.ranking.ranker import Ranker
from askwell.answers.retrieval.candidates import Candidate, SentenceTree
from askwell.answers.retrieval.chunks import Chunk
from askwell.answers.retrieval.sentence_pool import SentencePool
from askwell.answers.retrieval.sentences import Sentence
from askwell.answers.rounds import CLOSE_WORDING, Budget, Round
from askwell.answers.scoring.parse_scorers import SentenceScorer, score_kinds
from askwell.answers.scoring.reader_scorer import ReaderWindow, WindowScores, windows_around
from askwell.answers.scoring.type_match import TypeMatch, question_features
from askwell.language.models import neural
from askwell.learning.trainer import softmax

KEPT = 100
"""Candidates that pass the soft filter."""
KEPT_OF_A_CHUNK = 3
ANSWERS = 8
KNOWN_KIND = 2.0
"""The log-odds gained by a name that other sentences call what is asked for: about what its own sentence's saying so
gains it when no reader has seen that."""
OBJECTION = 8.0
"""The log-odds lost by a candidate that is denied, replaced, or plainly of another type."""


class Pipeline:
    def __init__(self, query: Query, ranker: Ranker, sources: Corpus, scope: Scope, type_weight: float = 0) -> None:
        """`type_weight` is the log-odds that a candidate gains by fitting the answer type, beyond what was learned."""
        self.query, self.ranker, self.sources, self.scope, self.type_weight = query, ranker, sources, scope, type_weight
        self.kind = question_class(query.analysis.answer_type)
        self.pool = SentencePool(query, scope, sources, lambda found: self.sentence_probabilities(found, "sentence"))
        self.chunks: list[Chunk] = []
        self.opened: dict[Chunk, list[Sentence]] = {}
        """The likeliest chunks, with their sentences."""
        self.examined: dict[Sentence, SentenceScorer] = {}
        self.kept: list[Candidate] = []
        self.reads: list[WindowScores] = []
        self.mentions: list[tuple[Candidate, float]] = []
        """The finalists with their probabilities, the likeliest first."""
        self.ranked: list[Ranked] = []
        self.chances: dict[Sentence, float] = {}
        self.depth = "plain"
        self.is_denied = False
        """Whether the answer that the models like best is one that its sentence denies."""
        self._wanted = TypeMatch.shipped().wanted(question_features(query))

    def rounds(self, plan: Sequence[Round]) -> Iterator[Round]:
        """Run a plan, pausing before each further round that is needed."""
        for step in filter(self.needs, plan):
            if self.ranked:
                yield step
            self.gather(step)
            self.rank(step.depth)

    def needs(self, step: Round) -> bool:
        """Whether a round could change the result."""
        confidence = self.ranked[0].confidence if self.ranked else 0
        if step.is_shortcut:
            self.pool.search(step.passages)
            overlaps = (sentence.features[F.OVERLAP_WITH_TITLE] for sentence in self.pool.sentences)
            return max(overlaps, default=0) >= CLOSE_WORDING
        if step.is_by_words and (self.query.analysis.form != "fact" or len(self.pool.passages) < step.passages):
            return False
        if step.reread and self.query.analysis.form == "passage":
            return False  # The large reader would only move the marks in it.
        return step.above <= confidence < step.below or bool(step.opened and self.query.analysis.form != "fact")

    def gather(self, step: Round) -> None:
        """Run a round's stages, which leave their features on sentences and candidates."""
        self.pool.search(step.passages)
        if step.opened:
            self.open_chunks(step.opened)
        elif self.chunks:
            self.pool.mark(self.chunks)
        sentences = self.pool.sentences
        self.examine(step.parsed.spend(sentences, self.sentence_probabilities(sentences, "sentence")))
        weights = self.filter()
        if step.reranked:
            self.rerank(step.reranked.spend(list(weights), np.array(list(weights.values()))))
        if step.read and step.opened:
            self.read_chunks(step.read)
        elif step.read:
            reranked = self.reranked
            self.read(step.read.spend(reranked, self.sentence_probabilities(reranked, "choice")))
        if step.reread:
            self.reread(step.reread)

    def sentence_probabilities(self, sentences: Sequence[Sentence], model: str) -> np.ndarray:
        return self.ranker.models[model].probabilities([sentence.features for sentence in sentences], self.kind)

    def open_chunks(self, budget: Budget) -> None:
        """Find the chunks that answer best, and examine every sentence of the likeliest."""
        found = reranked_chunks(self.query, self.scope, self.pool.passages, self.sources)
        self.chunks = by_chance(found, self.ranker, self.kind)
        usable = [chunk for chunk in self.chunks if chunk.excerpt.sentences]
        chosen = budget.spend(usable, _chances(usable))
        self.opened = {chunk: sentences for chunk in chosen if (sentences := self.pool.open(chunk))}
        self.pool.mark(self.chunks)
        self.examine([sentence for sentences in self.opened.values() for sentence in sentences])
        for sentences in self.opened.values():
            if not any(self.examined[sentence].candidates for sentence in sentences):
                self.examined[sentences[0]].whole_sentence()

    def examine(self, sentences: Sequence[Sentence]) -> None:
        """Parse sentences, and make and score their candidates."""
        new = [sentence for sentence in dict.fromkeys(sentences) if sentence not in self.examined]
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
        otherwise = 0.1 if self.chunks else 1e-9
        return sorted(self.examined, key=lambda one: -(self.chances.get(one, 0) + 1e-6) * relevance.get(one, otherwise))

    def filter(self) -> dict[Sentence, float]:
        """Keep the likeliest candidates, and give each sentence's chance of holding the answer."""
        candidates, sentences = self.candidates, list(self.examined)
        scores = self.scores(candidates, "filter")
        ordered = [candidates[place] for place in np.argsort(-scores, kind="stable")]
        own = ([one for one in ordered if one.sentence in inside][:KEPT_OF_A_CHUNK] for inside in self.opened.values())
        self.kept = list(dict.fromkeys([*ordered[:KEPT], *(one for best in own for one in best)]))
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
        new = [one for one in sentences if not any(one in read.window.sentences for read in self.reads)]
        for window in windows_around(new, before=1, after=0, sentences=self.pool.sentences):
            self._read(F.READER, self.sources.reader(), window)

    def read_chunks(self, budget: Budget) -> None:
        done = {sentence for read in self.reads for sentence in read.window.sentences}
        for chunk in budget.spend(list(self.opened), _chances(list(self.opened))):
            sentences = self.opened[chunk]
            if chunk.excerpt.rendering.is_table:  # Each row is read alone, so only the likeliest are.
                sentences = budget.spend(sentences, self.sentence_probabilities(sentences, "sentence"))
            for window in windows_around(sentences, 0, 0, self.pool.sentences):
                if not done.issuperset(window.sentences):
                    self._read(F.READER, self.sources.reader(), window)

    def reread(self, budget: Budget) -> None:
        """Give the large reader the passages of the leading answers, with more around them."""
        leading = budget.spend(list(self.chances), np.array(list(self.chances.values())))
        for window in windows_around(leading, before=2, after=1, sentences=self.pool.sentences):
            self._read(F.LARGE_READER, self.sources.large_reader(), window)

    def _read(self, stage: F.ReaderStage, reader: neural.Reader, window: ReaderWindow) -> None:
        read = WindowScores(stage, reader, self.query, window)
        self.reads.append(read)
        spans = [(sentence, span) for sentence, span in read.spans() if sentence in self.pool.sentences]
        self.examine([sentence for sentence, _ in spans])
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
        self.depth, self.ranked, self.mentions, finalists = depth, [], [], self.finalists()
        if not finalists:
            return
        scores = self.scores(finalists, f"{depth}/rank")
        if self.ranker.learned:
            scores += [self.ranker.adjustment(candidate.all_features) for candidate in finalists]
        leading = np.argsort(-scores, kind="stable")[: 3 * ANSWERS]
        objected = [place for place in leading if self.examined[finalists[place].sentence].objects_to(finalists[place])]
        self.is_denied = F.NO_LONGER_SO in finalists[leading[0]].features
        # What is ruled out keeps its share, so that the next in line is no surer than it was. The wrong column of
        # the right row does not.
        scores[[place for place in objected if F.OTHER_COLUMN in finalists[place].features]] -= OBJECTION
        probabilities = softmax(scores)
        probabilities[objected] *= np.exp(-OBJECTION)
        self.chances = {}
        for candidate, probability in zip(finalists, probabilities.tolist(), strict=True):
            self.chances[candidate.sentence] = self.chances.get(candidate.sentence, 0) + probability
        self.mentions = [(finalists[at], probabilities[at]) for at in np.argsort(-probabilities, kind="stable")]
        self.ranked = self.answers_among(self.mentions)

    def answers_among(self, mentions: Sequence[tuple[Candidate, float]]) -> list[Ranked]:
        allowed = [pair for pair in mentions if not pair[0].is_ruled_out] or mentions[:1]
        return with_confidences(merge(allowed, self.sources.knowledge)[:ANSWERS], self.query, self.ranker, self.depth)


def _chances(chunks: Sequence[Chunk]) -> np.ndarray:
    return np.array([F.CHUNK_CHANCE.quantity(chunk.features) for chunk in chunks])
