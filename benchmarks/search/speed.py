"""How fast search is. Needs `pip install bm25s tantivy`.

A time runs from the query's text to its list of hits. Unless it says otherwise, the query is new to the process.
"""

import json
import subprocess
from itertools import pairwise
from pathlib import Path

import numpy as np

from askwell import Feedback, Project
from askwell.language.text.words import STOPWORDS, normal_words
from benchmarks.commands import command_line
from benchmarks.measures import milliseconds, report_times
from benchmarks.projects import annotated, unannotated
from benchmarks.runner import main
from training.answers_data import questions
from training.questions_data import records

WINDOWS_AND_EXTENTS = (
    "#uw8({0} {1})",
    "#combine(#1({0} {1}) #od3(of the {2}))",
    "#combine(#uw20({0} {1} {2}) #1(in the))",
    "#combine[sentence]({words})",
    "#combine[paragraph]({words})",
    "#combine[passage50:25]({words})",
    "#combine[sentence](#1({0} {1}) {2} #any:place)",
    "#filreq(#band({0} #datebetween(1900 2000)) #combine[paragraph](#any:person #any:money {1}))",
    "#combine[paragraph]({0} #max(#combine[./sentence]({1} {2})))",
    "#combine(#syntax:np({0} {1}) {2}.NNS)",
)


def content_words(text: str) -> list[str]:
    return [word for word in normal_words(text) if word not in STOPWORDS]


def written_out(words: list[str]) -> str:
    """The sequential dependence model, as one would hand it to Indri."""
    together, near = (" ".join(f"{window}({a} {b})" for a, b in pairwise(words)) for window in ("#1", "#uw8"))
    return f"#weight(0.85 #combine({' '.join(words)}) 0.1 #combine({together}) 0.05 #combine({near}))"


def cranfield(data: Path, work: Path, cpu: bool) -> None:
    folder = data / "retrieval" / "cranfield"
    with unannotated(work, "cranfield", folder / "documents.jsonl") as project:
        path = project.path
    texts = [row["text"] for row in records(folder / "queries.jsonl")]
    combined = [f"#combine({' '.join(content_words(text))})" for text in texts]
    for label, queries, options in [
        ("#combine", combined, {}),
        ("with --dependence", combined, {"dependence": True}),
        ("with dependence written out", [written_out(content_words(text)) for text in texts], {}),
        ("with --feedback", combined, {"feedback": Feedback()}),
        ("plain words", texts, {"words_only": True}),
    ]:
        with Project(path) as project:
            project.searcher.warm_up()
            times = milliseconds(lambda q, o=options: project.search(q, limit=1000, **o).hits, queries, cpu=cpu)
        report_times(f"Cranfield, 1,000 results: {label}", times)
    batch = "".join(json.dumps({"query": query}) + "\n" for query in combined)
    command = command_line(path, "search", "--batch", "-", "--limit", 1000)
    lines = subprocess.check_output(command, input=batch, text=True).splitlines()
    report_times("The same #combine by elapsed_ms of --batch", [json.loads(line)["elapsed_ms"] for line in lines])


def bm25(data: Path, work: Path, cpu: bool) -> None:
    """All three rank the same passages, with the same stemmer and stopwords, and give the best ten."""
    import bm25s
    import Stemmer
    import tantivy

    with annotated(data, work) as project:
        snapshot = project.index.snapshot()
        columns = ("passage_documents", "passage_starts", "passage_ends")
        texts = [
            project.library.get(int(part.segment["ids"][number])).text[start:end]
            for part in snapshot.parts
            for number, start, end in zip(*(part.segment[name].tolist() for name in columns), strict=True)
        ]
    reading = {"stopwords": sorted(STOPWORDS), "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    sparse = bm25s.BM25(k1=0.7, b=0.6)
    sparse.index(bm25s.tokenize(texts, **reading), show_progress=False)
    inverted = tantivy.Index(tantivy.SchemaBuilder().add_text_field("text", tokenizer_name="en_stem").build())
    writer = inverted.writer(num_threads=1)
    for text in texts:
        writer.add_document(tantivy.Document(text=text))
    writer.commit()
    writer.wait_merging_threads()
    inverted.reload()
    reader = inverted.searcher()
    engines = {
        "Askwell": lambda words: snapshot.passages(dict.fromkeys(words, 1), 10),
        "bm25s": lambda words: sparse.retrieve([reading["stemmer"].stemWords(words)], k=10, show_progress=False),
        "tantivy": lambda words: reader.search(inverted.parse_query(" ".join(words), ["text"]), 10, count=False).hits,
    }
    asked = [words for gold in questions(data, "wiki-test-questions.jsonl") if (words := content_words(gold.question))]
    for name, engine in engines.items():
        engine(["warm", "up"])
        for run in ("first pass", "again"):
            report_times(f"BM25 over {len(texts):,} passages: {name}, {run}", milliseconds(engine, asked, cpu=cpu))


def structured(data: Path, work: Path, cpu: bool) -> None:
    asked = [gold.question for gold in questions(data, "wiki-test-questions.jsonl", shuffled=True)]
    lists = [words for words in map(content_words, asked) if len(words) >= 3]
    with annotated(data, work) as project:
        project.searcher.warm_up()
        all_times = []
        for first, form in enumerate(WINDOWS_AND_EXTENTS):
            queries = [form.format(*words, words=" ".join(words)) for words in lists[first * 30 :][:30]]
            all_times.append(milliseconds(lambda query: project.search(query, words_only=True).hits, queries, cpu=cpu))
            report_times(form[:58], all_times[-1])
        report_times("All these windows and extents", np.concatenate(all_times))
        for label, options in [
            ("", {}),
            (" --best paragraph", {"best": "paragraph"}),
            (" --entities person", {"entities": "person"}),
        ]:
            times = milliseconds(lambda query, o=options: project.search(query, **o).hits, asked[-60:], cpu=cpu)
            report_times(f"Plain words{label}", times)

        def with_snippets(query: str) -> list:
            results = project.search(query, limit=30, words_only=True)
            return [*map(results.snippet, range(len(results))), results.suggestion()]

        report_times(
            "Plain words with the Search page's 30 snippets", milliseconds(with_snippets, asked[-90:-60], cpu=cpu)
        )


if __name__ == "__main__":
    main(
        __doc__, cranfield, bm25, structured, cpu={"action": "store_true", "help": "processor time, for a busy machine"}
    )
