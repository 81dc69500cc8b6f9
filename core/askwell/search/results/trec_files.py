"""Other tools' files: Indri's parameters and TREC topics come in; TREC runs, CSV and JSON Lines go out."""

import html
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from askwell.documents.decoding import read_text
from askwell.errors import AskwellError
from askwell.language.text.words import normal_words
from askwell.progress import Progress
from askwell.safe_csv import write_csv
from askwell.search.model import Feedback, SearchRequest
from askwell.search.results.results import Results
from askwell.store.database import Store
from askwell.store.output import output, write_lines

RUN_LIMIT = 1000
RUN_NAME = "askwell"
_COLUMNS = ("rank", "document", "entity", "score", "kind", "title", "page", "snippet", "path", "begin", "end")
_TOPIC_TAGS = {"query": "title", "description": "desc", "narrative": "narr"}
_TOPIC_LABEL = re.compile(r"\s*(?:number|topic|description|narrative)\s*:", re.IGNORECASE)

Named = Callable[[str], str]
"""Gives the name to write for a document or a file."""


@dataclass(frozen=True)
class Experiment:
    requests: dict[str, SearchRequest]
    """By topic number."""
    name: str = RUN_NAME

    def results(
        self, search: Callable[[SearchRequest, Progress], Results], progress: Progress, failures: dict[str, str]
    ) -> Iterator[tuple[str, Results]]:
        """A query that fails is noted in `failures`, and the rest go on."""
        for done, (topic, request) in enumerate(self.requests.items()):
            progress("Searching", done, len(self.requests))
            try:
                yield topic, search(request, progress)
            except AskwellError as error:
                failures[topic] = str(error)


def read_experiment(path: Path, base: SearchRequest) -> Experiment:
    """Parameters or topics, whichever the file holds."""
    return read_parameters([path], base) if "<parameters" in read_text(path) else read_topics(path, base)


def read_parameters(paths: Iterable[Path], base: SearchRequest) -> Experiment:
    """Indri's parameter files, taken together. Its `index` is ignored: the project is searched."""
    text = "".join(_parameters(path) for path in paths)
    queries, text = _contents(text, "query"), re.sub(r"(?s)<query\b.*?</query>", "", text)
    if not queries:
        raise AskwellError("The parameter files hold no <query>.")
    if _contents(text, "baseline"):
        raise AskwellError("Askwell has no <baseline>; leave it out, or search with plain words for BM25.")

    def number(tag: str, default: float) -> float:
        given = _texts(text, tag)
        if given and not re.fullmatch(r"\d{0,9}\.?\d+", given[-1]):
            raise AskwellError(f"<{tag}> must hold a number, not {given[-1]}.")
        return float(given[-1]) if given else default

    feedback = Feedback(int(number("fbDocs", 0)), int(number("fbTerms", 10)), 1 - number("fbOrigWeight", 0.5))
    stopper = _contents(text, "stopper")
    base = replace(
        base,
        limit=int(number("count", base.limit)),
        rule=";".join(_texts(text, "rule")) or base.rule or "",
        feedback=feedback if feedback.documents else base.feedback,
        stopwords=tuple(normal_words(" ".join(_texts("".join(stopper), "word")))) if stopper else base.stopwords,
    )
    numbered = []
    for place, query in enumerate(queries, int(number("queryOffset", 0))):
        request = replace(base, query=(_texts(query, "text") or [_plain(query)])[0])
        if marked := _texts(query, "feedbackDocno"):
            request = replace(request, feedback=replace(feedback, marked=tuple(marked)))
        request = replace(request, within=tuple(_texts(query, "workingSetDocno")) or base.within)
        numbered.append(((_texts(query, "number") or [str(place)])[0], request))
    return Experiment(_by_number(numbered), (_texts(text, "runID") or [RUN_NAME])[-1])


def read_topics(path: Path, base: SearchRequest, parts: Sequence[str] = ("title",)) -> Experiment:
    """TREC topics, in the old style with no closing tags or as XML. The `parts` named make each query."""
    numbered: list[tuple[str, SearchRequest]] = []
    for topic in re.finditer(r"(?is)<(top|topic)\b([^>]*)>(.*?)</\1>", read_text(path)):
        tagged = re.findall(r"(?s)<(\w+)[^<>]*>(.*?)(?=</?\w+[^<>]*>|\Z)", topic[3])
        found = {tag.lower(): " ".join(_plain(_TOPIC_LABEL.sub("", text, 1)).split()) for tag, text in tagged}
        found = {_TOPIC_TAGS.get(tag, tag): text for tag, text in found.items()} | found
        attribute = re.search(r"""(?:number|id)\s*=\s*["']?([^\s"']+)""", topic[2])
        name = found.get("num") or (attribute[1] if attribute else "")
        query = " ".join(filter(None, map(found.get, parts)))
        if not (name and query):
            raise AskwellError(
                f"Topic {name or len(numbered) + 1} of {path} has no {' or '.join(parts) if name else 'number'}."
            )
        name = str(int(name)) if name.isdecimal() else name  # Judgements say 51, not 051.
        numbered.append((name, replace(base, query=query)))
    if not numbered:
        raise AskwellError(f"{path} holds no <top> or <topic> element.")
    return Experiment(_by_number(numbered))


def trec_run(topic: str, results: Results, name: str = RUN_NAME, named: Named = str) -> Iterator[str]:
    """A run names a document, or an entity, once for a topic: at its best hit."""
    scores: dict[str, float] = {}
    for hit in results:
        scores.setdefault(hit.entity or named(hit.document), hit.score)
    for rank, (document, score) in enumerate(scores.items(), 1):
        yield f"{_one_word(topic)} Q0 {_one_word(document)} {rank} {score:.9g} {_one_word(name)}\n"


def hits_as_json(results: Results) -> list[dict[str, Any]]:
    rows = [
        {"document": name, "score": score, "begin": begin, "end": end}
        for name, score, begin, end, _, _ in results.rows()
    ]
    for rank, (row, hit) in enumerate(zip(rows, results, strict=True) if results.has_extras else ()):
        extras = {hit.kind: hit.kind != "match", "entity": hit.entity, "chain": list(results.chain(rank))}
        row |= {key: value for key, value in extras.items() if value}
    return rows


def export(store: Store, results: Results, path: Path, named: Named) -> None:
    """By the file's ending: `.csv`, `.jsonl`, `.json`, or else a TREC run."""
    suffix = path.suffix.lower()
    records = (dict(zip(_COLUMNS, row, strict=True)) for row in _table(results, named))
    if suffix == ".csv":
        with output(store, path) as scratch:
            write_csv(scratch, _COLUMNS, _table(results, named))
    elif suffix == ".jsonl":
        write_lines(store, path, (json.dumps(record) + "\n" for record in records))
    elif suffix == ".json":
        write_lines(store, path, [json.dumps(list(records), indent=1), "\n"])
    else:
        write_lines(store, path, trec_run("1", results, named=named))


def _table(results: Results, named: Named) -> Iterator[tuple[Any, ...]]:
    for rank, (document, score, begin, end, kind, entity) in enumerate(results):
        found = results.snippet(rank)
        place = found.title, found.page, found.text, named(found.path)
        yield rank + 1, named(document), entity, score, kind, *place, begin, end


def _parameters(path: Path) -> str:
    # Not an XML parser's job: Indri's own lets a query hold a bare & or <synonyms>.
    found = _contents(re.sub(r"(?s)<!--.*?-->", "", read_text(path)), "parameters")
    if not found:
        raise AskwellError(f"{path} holds no <parameters> element.")
    return "".join(found)


def _contents(text: str, tag: str) -> list[str]:
    return re.findall(rf"(?s)<{tag}\s*>(.*?)</{tag}\s*>", text)


def _texts(text: str, tag: str) -> list[str]:
    return [_plain(content) for content in _contents(text, tag)]


def _plain(content: str) -> str:
    data = re.fullmatch(r"(?s)\s*<!\[CDATA\[(.*)\]\]>\s*", content)
    return (data[1] if data else re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), content)).strip()


def _by_number(numbered: list[tuple[str, SearchRequest]]) -> dict[str, SearchRequest]:
    requests: dict[str, SearchRequest] = {}
    for number, request in numbered:
        if requests.setdefault(number, request) is not request:
            raise AskwellError(f"Two queries have the number {number}.")
    return requests


def _one_word(name: str) -> str:
    return re.sub(r"\s", lambda space: quote(space[0]), name)
