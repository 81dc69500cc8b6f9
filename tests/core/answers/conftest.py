import json

import pytest

from askwell import Project

DOCUMENTS = {
    "lighthouse": (
        "Skarvik Lighthouse",
        "😀 Intro\r\n\r\nThe Skarvik lighthouse was designed by Helen Marsh in Glasgow in 1887. It is 42 metres tall. "
        "The lamp was replaced because salt had cracked its lens. This made the light visible again from the strait."
        "\r\n\r\nThe lighthouse is home to three seabirds: puffins, gannets and kittiwakes.",
    ),
    "novel": ("Tidewater", "Tidewater is a novel about a flooded town. The author of Tidewater is Edgar Quill."),
    "quill": ("Edgar Quill", "Edgar Quill was born in Porto and taught chemistry there for twenty years."),
    "vance": ("Nora Vance", "Nora Vance, an author of travel books, was born in Dublin."),
    "ferries": (
        "Ferries",
        "The company Northway runs the ferry to Skarvik. The company Bluefin runs the ferry to Holm.",
    ),
    "owners": ("Hotels", "The company Bluefin owns the Grand Hotel."),
    "treaty-a": ("Almanac", "The Treaty of Holm was signed on 4 July 1776."),
    "treaty-b": ("Chronicle", "Both islands signed the Treaty of Holm on July 4, 1776."),
    "bridge-a": ("Guidebook", "The Ostrand bridge opened in 1931."),
    "bridge-b": ("Town history", "After many delays, the Ostrand bridge opened in 1934."),
}
REPORTS = {year: f"${30 + 7 * (year % 13)} million" for year in range(1990, 2030)}


def records():
    yield from ({"id": name, "title": title, "text": text} for name, (title, text) in DOCUMENTS.items())
    for year, revenue in REPORTS.items():
        text = f"Revenue was {revenue}. The head office is in Bergen."
        yield {"id": f"report-{year}", "title": f"Norvik annual report {year}", "text": text}


@pytest.fixture
def filled(project: Project, tmp_path):
    path = tmp_path / "records.jsonl"
    path.write_text("\n".join(map(json.dumps, records())))
    project.add(path, wait=False)
    return project


@pytest.fixture
def reports():
    return REPORTS
