"""How well search ranks. Needs `pip install ir_measures`.

Defaults were chosen on the odd-numbered queries; the even ones are the test.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

import ir_measures
import numpy as np
from ir_measures import AP, P

from askwell import Project
from askwell.language.text.words import STOPWORDS, normal_words
from askwell.search.model import Feedback, Hit
from askwell.search.results.results import Results
from askwell.search.results.trec_files import RUN_LIMIT, trec_run
from benchmarks.measures import reciprocal_rank
from benchmarks.projects import unannotated, write_records
from benchmarks.runner import main
from training.answers_data import questions
from training.questions_data import records

Judgements = dict[str, dict[str, int]]


def judged(data: Path, work: Path, name: str) -> tuple[Project, dict[str, str], Judgements]:
    """A collection, its queries that have a relevant document, and those documents."""
    folder, relevant = data / "retrieval" / name, defaultdict(dict)
    for judgement in ir_measures.read_trec_qrels(str(folder / "qrels.txt")):
        if judgement.relevance > 0:
            relevant[judgement.query_id][judgement.doc_id] = 1
    queries = {row["id"]: row["text"] for row in records(folder / "queries.jsonl") if row["id"] in relevant}
    project = unannotated(work, name, folder / "documents.jsonl")
    project.index.meanings.encode()
    return project, queries, relevant


def report(label: str, values: dict[str, float]) -> None:
    odd, even = ([value for id, value in values.items() if int(id) % 2 == half] for half in (1, 0))
    print(f"{label:76} odd {np.mean(odd):.3f}  even {np.mean(even):.3f}  all {np.mean(odd + even):.3f}")


def measured(measure: ir_measures.Measure, relevant: Judgements, run: object) -> dict[str, float]:
    return {metric.query_id: metric.value for metric in ir_measures.iter_calc([measure], relevant, run)}


def combined(query: str, scope: str = "") -> str:
    return f"#combine{scope}({' '.join(normal_words(query))})"


def plain(data: Path, work: Path) -> None:
    for name in ("cranfield", "cacm"):
        project, queries, relevant = judged(data, work, name)
        ways: dict[str, Callable[[str], Results]] = {
            "#combine": lambda query, p=project: p.search(combined(query), limit=RUN_LIMIT),
            "#combine, dependence and feedback": lambda query, p=project: p.search(
                combined(query), limit=RUN_LIMIT, dependence=True, feedback=Feedback()
            ),
            "--words-only": lambda query, p=project: p.search(query, limit=RUN_LIMIT, words_only=True),
            "plain words": lambda query, p=project: p.search(query, limit=RUN_LIMIT),
        }
        for way, search in ways.items():
            run = "".join(line for id, query in queries.items() for line in trec_run(id, search(query)))
            report(f"{name}, MAP: {way}", measured(AP, relevant, ir_measures.read_trec_run(run)))


def missing_keywords(data: Path, work: Path) -> None:
    """Records with even ids lose their keywords. Only those that had some can be judged."""
    rows = records(data / "retrieval" / "cacm" / "documents.jsonl")
    keywords = {row["id"]: {" ".join(normal_words(word)) for word in row.get("keywords", ())} - {""} for row in rows}
    hidden = {row["id"] for row in rows if int(row["id"]) % 2 == 0 and row.pop("keywords", None)}
    project = unannotated(work, "cacm-hidden", write_records(work / "cacm-hidden.jsonl", rows))
    uses = Counter(word for words in keywords.values() for word in sorted(words))
    commonest = {str(rank): word for rank, (word, _) in enumerate(uses.most_common(50), 1)}
    relevant = {rank: {id: 1 for id in hidden if word in keywords[id]} for rank, word in commonest.items()}
    ways = {"#combine(word)": "#combine({})", "word": "{}", "keywords = word": "keywords = {}"}
    for way, form in ways.items():
        found = {rank: project.search(form.format(word), limit=len(rows)) for rank, word in commonest.items()}
        run = {rank: {h.document: h.score for h in hits if h.document in hidden} for rank, hits in found.items()}
        report(f"hidden keywords, precision at 10: {way}", measured(P @ 10, relevant, run))


def experts(data: Path, work: Path) -> None:
    """An expert is an author of a relevant paper."""
    project, queries, papers = judged(data, work, "cacm")
    rows = records(data / "retrieval" / "cacm" / "documents.jsonl")
    authors = {row["id"]: ["_".join(normal_words(name)) for name in row.get("authors", ())] for row in rows}
    relevant = {id: {name: 1 for paper in papers[id] for name in authors[paper]} for id in queries}

    def by_papers(query: str) -> dict[str, float]:
        return Counter(name for hit in project.search(query, limit=100) for name in authors[hit.document])

    def by_best_paper(query: str) -> dict[str, float]:
        hits = reversed(project.search(query, limit=RUN_LIMIT).hits)
        return {name: hit.score for hit in hits for name in authors[hit.document]}

    def by_likelihood(query: str) -> dict[str, float]:
        """Balog's document model: an author's papers' chances of the query, added up."""
        hits, size = project.search(combined(query), limit=RUN_LIMIT), len(set(normal_words(query)) - STOPWORDS)
        chances = Counter()
        for hit in hits:
            chances.update(dict.fromkeys(authors[hit.document], np.exp(size * (hit.score - hits[0].score))))
        return {name: np.log(chance) for name, chance in chances.items()}

    def by_entities(query: str) -> dict[str, float]:
        hits = project.search(query, entities="authors", limit=RUN_LIMIT)
        return {"_".join(normal_words(hit.entity)): hit.score for hit in hits}

    ways = {
        "papers among the top 100": by_papers,
        "summed query likelihood": by_likelihood,
        "best paper by plain words": by_best_paper,
        "--entities": by_entities,
    }
    for way, rank in ways.items():
        run = {id: {name: float(score) for name, score in rank(query).items()} for id, query in queries.items()}
        report(f"CACM experts, MAP: {way}", measured(AP, relevant, run))


def paragraphs(data: Path, work: Path) -> None:
    project = unannotated(work, "covid", data / "qa" / "covid.jsonl")
    asked = questions(data, "covid-questions.jsonl")
    snapshot = project.index.snapshot()
    answer_words = {
        gold.id: snapshot.layout(snapshot.number_of[gold.document]).words_in(gold.start, gold.start + 1)[0]
        for gold in sorted(asked, key=lambda gold: gold.document)
    }
    ways: dict[str, Callable[[str], Iterable[Hit]]] = {
        "flat, #combine[paragraph]": lambda query: project.search(combined(query, "[paragraph]"), limit=100),
        "flat, with the best mu": lambda query: project.search(
            combined(query, "[paragraph]"), limit=100, rule="mu:300"
        ),
        "flat, with the best mu and dependence": lambda query: project.search(
            combined(query, "[paragraph]"), limit=100, rule="mu:300", dependence=True
        ),
        "hierarchical, --best paragraph": lambda query: project.search(query, best="paragraph", limit=100),
    }
    for way, search in ways.items():
        ranks = {}
        for gold in asked:
            word = answer_words[gold.id]
            holds = [hit.document == gold.document and hit.begin <= word < hit.end for hit in search(gold.question)]
            ranks[gold.id] = reciprocal_rank(holds)
        report(f"covid, MRR of the answer's paragraph: {way}", ranks)


if __name__ == "__main__":
    main(__doc__, plain, missing_keywords, experts, paragraphs)
