import random

import docx
import pyromark
import pytest
from bs4 import BeautifulSoup

from askwell import AskwellError, Document, Span


def rendered(path):
    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
    return BeautifulSoup(pyromark.html(path.read_text("utf-8"), options=options), "lxml")


@pytest.fixture
def kept(project, folder, keep):
    question = "Who holds the keys?"
    project.findings.keep_answer(question, project.ask(question, reader=False).best, "Call <him>\n\n- today")
    keep("20", name="sales.csv")
    project.remove(folder / "sales.csv")


def test_markdown_has_each_answer_quotation_citation_and_note(project, kept, tmp_path):
    path = tmp_path / "out.md"
    assert project.findings.export(path) == 2
    page = rendered(path)
    assert [one.text for one in page("h2")] == ["1. Who holds the keys?", "2. sales"]
    assert [one.text for one in page.blockquote("strong")] == ["Zorblat Quuxley"]
    assert [[cell.text for cell in row(["th", "td"])] for row in page("tr")] == [
        ["Region", "Product", "Amount"],
        ["South", "Tea", "20"],
    ]
    said = [one.text for one in page("p")]
    assert {"Source: Lease (papers/lease.md)", "Note: Call <him>", "- today"} <= set(said)
    assert said[-1].startswith("The document is not in the project now.")
    assert str(tmp_path) not in path.read_text("utf-8")
    project.findings.export(path, full_paths=True)
    assert str(tmp_path) in rendered(path).text


def test_word_has_the_same_in_its_own_styles(project, kept, tmp_path):
    project.findings.export(path := tmp_path / "out.docx")
    report = docx.Document(str(path))
    styled = [(one.style.name, one.text) for one in report.paragraphs]
    assert styled[:3] == [("Title", "Findings"), ("Heading 1", "1. Who holds the keys?"), ("Normal", "Zorblat Quuxley")]
    assert {("Caption", "Source: Lease (papers/lease.md)"), ("Normal", "Note: Call <him>\n\n- today")} <= set(styled)
    quoted = [run for one in report.paragraphs if one.style.name == "Quote" for run in one.runs]
    assert [run.text for run in quoted if run.bold] == ["Zorblat Quuxley"]
    blocks = [getattr(one, "text", None) for one in report.iter_inner_content()]
    assert blocks.index(None) == blocks.index("2. sales") + 1
    assert [cell.text for cell in report.tables[0].rows[1].cells] == ["South", "Tea", "20"]


def test_whatever_is_quoted_or_noted_stays_text(project, tmp_path):
    pieces = [*"\\`*_[]()<>|~$#&!+-=.:\n\n  a1é😀", "&amp;", "<b>", "1.", "---", "```", "    ", "[a](b)", "\x07"]
    chance, texts = random.Random(3), []
    with project.journal.step("Keep"):
        for number in range(300):
            texts.append(text := "".join(chance.choices(pieces, k=14)) + "a")
            mark = Span(*sorted(chance.sample(range(len(text) + 1), 2)))
            project.library.put(document := Document(f"d{number}", text))
            project.findings.keep_passage(document, Span(0, len(text)), text, heading=text, pointed_at=mark)
    project.findings.export(tmp_path / "out.md")
    project.findings.export(tmp_path / "out.docx")
    page = rendered(tmp_path / "out.md")
    wanted = "Findings" + "".join(f"{n + 1}.{text}{text}Source:d{n}(d{n})Note:{text}" for n, text in enumerate(texts))
    assert {tag.name for tag in page.body()} <= {"h1", "h2", "p", "br", "strong", "blockquote"}
    for said in (page.text, "".join(one.text for one in docx.Document(str(tmp_path / "out.docx")).paragraphs)):
        assert "".join(said.split()).split("Note:") == "".join(wanted.replace("\x07", "").split()).split("Note:")


def test_a_bad_export_is_refused_and_harms_nothing(project, folder, keep, tmp_path):
    with pytest.raises(AskwellError, match="no finding to export"):
        project.findings.export(tmp_path / "out.md")
    keep("Pets")
    for path, reason in ((tmp_path / "out.pdf", r"\.md or \.docx"), (folder / "lease.md", "added to the project")):
        with pytest.raises(AskwellError, match=reason):
            project.findings.export(path)
    assert (folder / "lease.md").read_text().startswith("# Lease") and not list(tmp_path.glob("out.*"))
