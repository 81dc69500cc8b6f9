"""One question's way through the stages."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from askwell.answers.query import Query
from askwell.answers.ranking.linear import question_class
from askwell.answers.ranking.merging import Merged, merge
from askwell.answers.ranking.ranker import ODDS, Ranker
from askwell.answers.retrieval.candidates import Candidate, Tokens
from askwell.answers.retrieval.sentences import Excerpt, Excerpts, Features, Sentence, sentences_of
from askwell.answers.rounds import SURE, Budget, Round
from askwell.answers.scoring.parse_scorers import KNOWN_AS, Examined, score_kinds
from askwell.answers.scoring.reader_scorer import Read, ReaderWindow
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


@dataclass(frozen=True)
class Ranked:
    """An answer, with the features behind its confidence."""

    merged: Merged
    features: Features
    confidence: float


class Pipeline:
    def __init__(
        self,
        query: Query,
        ranker: Ranker,
        sources: Corpus,
        documents: Collection[int] | None = None,
        insistence: float = 0,
    ) -> None:
        """`insistence` is the log-odds that a candidate gains by fitting the answer type, beyond what was learned."""
        self.query, self.ranker, self.sources, self.insistence = query, ranker, sources, insistence
        self.documents = documents
        self.kind = question_class(query.analysis.answer_type)
        self.passages = sources.snapshot.passages(query.search_weights, PASSAGES, documents)
        self.sentences: list[Sentence] = []
        self.examined: dict[Sentence, Examined] = {}
        self.kept: list[Candidate] = []
        self.reads: list[Read] = []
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
        return bool(self.passages) and (not self.ranked or self.ranked[0].confidence < step.below)

    @property
    def is_answered(self) -> bool:
        """A terse question gives `found` little to go on, so a sure answer is given whatever that says."""
        is_found = self.found >= self.ranker.thresholds.get(self.depth, 1)
        return bool(self.ranked) and (is_found or self.ranked[0].confidence >= SURE)

    def gather(self, step: Round) -> None:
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
        return softmax(self.ranker.models[model].scores([sentence.features for sentence in sentences], self.kind))

    def examine(self, sentences: Sequence[Sentence]) -> None:
        """Parse sentences, and make and score their candidates."""
        new = [sentence for sentence in sentences if sentence not in self.examined]
        parses = self.sources.annotations.of_sentences([(sentence.excerpt.id, sentence.span) for sentence in new])
        for sentence, parse in zip(new, parses, strict=True):
            tokens = Tokens.of(parse, sentence.excerpt.document.text)
            self.examined[sentence] = Examined(self.query, sentence, tokens, self._wanted, self.ranker.profiles)
        if self.sources.knowledge and (kind := self.query.analysis.lexical_type):
            made = [candidate for sentence in new for candidate in self.examined[sentence].candidates.values()]
            score_kinds(made, kind, self.sources.knowledge)

    @property
    def candidates(self) -> list[Candidate]:
        return [candidate for examined in self.examined.values() for candidate in examined.candidates.values()]

    @property
    def reranked(self) -> list[Sentence]:
        return [sentence for sentence in self.examined if "reranker: scored" in sentence.features]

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
            sentence.features["filter: sentence"] = math.log(chance + 1e-6)
        return chances

    def rerank(self, sentences: Sequence[Sentence]) -> None:
        new = [sentence for sentence in sentences if "reranker: scored" not in sentence.features]
        texts = [f"{one.context}: {one.text}" if one.context else one.text for one in new]
        for sentence, score in zip(new, self.sources.reranker().scores(self.query.worded, texts).tolist(), strict=True):
            sentence.features |= {
                "reranker: scored": 1,
                "reranker: score": score,
                "reranker: above 4": max(score - 4, 0),
            }

    def read(self, sentences: Sequence[Sentence]) -> None:
        """Read each sentence after the one before it, which says who "he" is."""
        done = {sentence for read in self.reads for sentence in read.window.sentences}
        numbers: defaultdict[Excerpt, set[int]] = defaultdict(set)
        for sentence in sentences:
            if sentence not in done:
                numbers[sentence.excerpt] |= {sentence.number - 1, sentence.number}
        for excerpt, wanted in numbers.items():
            for window in self._windows(excerpt, wanted):
                self._read("reader", self.sources.reader(), window)

    def reread(self, budget: Budget) -> None:
        """Give the large reader the passages of the leading answers, with more around them."""
        numbers: defaultdict[Excerpt, set[int]] = defaultdict(set)
        for sentence in budget.spend(list(self.chances), np.array(list(self.chances.values()))):
            numbers[sentence.excerpt] |= set(range(sentence.number - 2, sentence.number + 2))
        for excerpt, wanted in numbers.items():
            for window in self._windows(excerpt, wanted):
                self._read("large reader", self.sources.large_reader(), window)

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
            support[answer.merged.best.text] = math.log1p(sum(answer.merged.best.text in text for text in texts))
        for candidate in self.candidates:
            if candidate.text in support:
                candidate.features |= {"support: searched": 1, "support: passages": support[candidate.text]}

    def _windows(self, excerpt: Excerpt, numbers: set[int]) -> list[ReaderWindow]:
        known = (one for sentence in self.sentences for one in (sentence, *sentence.copies) if one.excerpt is excerpt)
        runs: list[list[Sentence]] = []
        for sentence in sorted((one for one in known if one.number in numbers), key=lambda one: one.number):
            if not runs or runs[-1][-1].number + 1 < sentence.number or len(ReaderWindow(runs[-1]).text) > 1000:
                runs.append([])
            runs[-1].append(sentence)
        return list(map(ReaderWindow, runs))

    def _read(self, name: str, reader: neural.Reader, window: ReaderWindow) -> None:
        read = Read(name, reader, self.query, window)
        self.reads.append(read)
        spans = [(sentence, span) for sentence, span in read.spans() if sentence in self.sentences]
        self.examine(list(dict.fromkeys(sentence for sentence, _ in spans)))
        for sentence, span in spans:
            self.examined[sentence].candidate(span).features["form: reader's span"] = 1

    def finalists(self) -> list[Candidate]:
        """What passed the filter and what the readers chose, with the readers' scores."""
        if not self.reads:
            return self.kept
        chosen = [candidate for candidate in self.candidates if "form: reader's span" in candidate.features]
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
        return self.insistence * features["type: fits"] + KNOWN_KIND * features.get(KNOWN_AS, 0)

    def rank(self, depth: str) -> None:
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
        answers = merge(mentions, self.sources.knowledge)
        rows = [self._confidence_features(answer) for answer in answers[:ANSWERS]]
        odds = self.ranker.models[f"{depth}/right"].scores(rows, self.kind)
        rows = [row | {ODDS: one} for row, one in zip(rows, odds.tolist(), strict=True)]
        confidences = np.minimum.accumulate(sigmoid(odds + [self.ranker.adjustment(row) for row in rows]))
        self.ranked = list(map(Ranked, answers, rows, confidences.tolist()))
        self.found = sigmoid(self.ranker.models[f"{depth}/found"].scores(rows[:1], self.kind)).item()

    def _confidence_features(self, answer: Merged) -> Features:
        spelled, pooled = np.clip([answer.spelled, answer.probability], 1e-4, 1 - 1e-3).tolist()
        return answer.best.all_features | {
            "bias": 1,
            "merging: spelling": math.log(spelled),
            "merging: no other spelling": -math.log(1 - spelled),
            "merging: pooled": math.log(pooled),
            "merging: no other answer": -math.log(1 - pooled),
            "search: question's words": math.log1p(len(self.query.terms)),
        }
