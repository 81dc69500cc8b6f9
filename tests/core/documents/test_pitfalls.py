"""Faults that users of similar products have met, from the file to the answer."""

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

from askwell import Correction, Verdict
from askwell.documents.readers import ocr

pdfmetrics.registerFont(ttfonts.TTFont("Vera", "Vera.ttf"))


@pytest.fixture
def add(project, tmp_path):
    def add(name, content):
        path = tmp_path / name
        if name.endswith(".pdf"):
            canvas = Canvas(str(path))
            text = canvas.beginText(72, 700)
            text.setFont("Vera", 10)
            text.textLines(content)
            canvas.drawText(text)
            canvas.save()
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        assert not project.add(path, wait=False).problems
        return str(path)

    return add


def highlighted(project, question):
    evidence = project.ask(question).best.evidence[0]
    return evidence.start, project.document(evidence.document).text[evidence.start : evidence.end]


def test_crlf_does_not_shift_the_highlight(project, add):
    add("ada.txt", "Intro\r\n\r\nAda was born in 1815.")
    assert highlighted(project, "When was Ada born?") == (25, "1815")


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "text,id\nHello,1"), ("a.jsonl", '{"text": "Hello", "id": 1}')]
)
def test_a_byte_order_mark_sticks_to_nothing(project, add, name, content):
    add(name, b"\xef\xbb\xbf" + content.encode())
    assert (project.document("1").text, project.document("1").fields) == ("Hello", {})


@pytest.mark.parametrize("name", ["office.pdf", "office.txt"])
def test_a_ligature_hides_no_word(project, add, name):
    add(name, "The ofﬁce opened in 1990.")
    assert highlighted(project, "When did the office open?")[1] == "1990"


@pytest.mark.parametrize("name", ["hyphens.pdf", "hyphens.txt"])
def test_a_hyphen_hides_no_word(project, add, name):
    soft = "co\u00adoperate" if name.endswith(".txt") else "co-\noperate"
    add(name, f"The town had a need of trans-\nport, and a plan that was well-\nknown to all who would {soft} in it.")
    assert [len(project.search(word)) for word in ("transport", '"well-known"', "cooperate")] == [1, 1, 1]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_text_that_is_not_utf8_comes_back_the_same(project, add, encoding):
    assert project.document(add("menu.txt", "Café – €5".encode(encoding))).text == "Café – €5"


def test_text_that_is_not_english_is_found(project, add):
    add("moscow.txt", "Москва стоит на реке.".encode("cp1251"))
    assert len(project.search("реке")) == 1
    assert "tuned for English" in project.files()[0].note


def test_the_last_fact_of_a_huge_paragraph_is_found(project, add):
    add("huge.txt", "The tide came in and the tide went out again. " * 26_100 + "Ada was born in 1815.")
    assert highlighted(project, "When was Ada born?") == (1_200_616, "1815")


def test_a_scan_is_named_and_the_good_file_goes_in(project, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    if ocr.has_tesseract():
        pytest.skip("Tesseract is found even off the path")
    canvas = Canvas(str(tmp_path / "scan.pdf"))
    canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 595, 842)
    canvas.save()
    (tmp_path / "good.txt").write_text("A fine file.")
    report = project.add([tmp_path / "scan.pdf", tmp_path / "good.txt"], wait=False)
    ((path, cause),) = report.problems
    assert (report.added, path.endswith("scan.pdf"), "has no text" in cause, "Tesseract" in cause) == (
        1,
        True,
        True,
        True,
    )


def test_labels_and_judged_answers_outlive_edits_to_their_document(project, add):
    question, name = "When was Ada born?", add("ada.txt", "Ada was born in 1815.")
    project.labels.correct(question, Correction(answer_type="NUM:date"))
    project.labels.judge(question, Verdict("1815", True, name, 16, 20, {}))
    add("ada.txt", "A new opening line.\n\nAda was born in 1815.")
    assert highlighted(project, question) == (37, "1815")
    project.remove(name)
    assert (len(project.labels), [verdict.text for verdict in project.labels.verdicts(question)]) == (1, ["1815"])
