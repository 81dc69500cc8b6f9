import itertools
from collections import defaultdict

import pytest


@pytest.fixture
def fill(project, write_jsonl):
    """Call it with a text or a record for each document, by name. Nothing is annotated."""
    project.init(annotate=False)
    files = defaultdict(itertools.count().__next__)

    def add(into=project, /, **documents):
        records = [{"id": id, **(one if isinstance(one, dict) else {"text": one})} for id, one in documents.items()]
        into.add([write_jsonl(f"{files[into, record['id']]}.jsonl", [record]) for record in records])

    return add


@pytest.fixture
def found(project):
    """Call it with a query; gives the names of the documents found, best first."""
    return lambda query, **options: [hit.document for hit in project.search(query, **{"limit": 100} | options)]
