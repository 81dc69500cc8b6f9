import socket

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMessageBox
from reportlab.pdfgen.canvas import Canvas

from askwell.language.models import downloads
from askwell_desktop.documents.files_model import state_of


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "papers"
    folder.mkdir()
    (folder / "good.txt").write_text("The office opened in 1990.")
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4 and nothing more")
    (folder / "logo.png").write_bytes(b"picture")
    return folder


@pytest.fixture
def page(window, settle, folder):
    window.session.project.init(annotate=False)
    page = window.show_page("Documents")
    window.session.add_documents([folder])
    settle()
    return page


def listed(page):
    return [(page.model.index(line, 0).data(), state_of(file)) for line, file in enumerate(page.model.rows)]


def test_failures_come_first_with_their_cause_and_the_list_narrows(page, window, settle):
    assert listed(page) == [("broken.pdf", "Failed"), ("good.txt", "Ready"), ("logo.png", "Skipped")]
    assert "damaged" in page.preview.remark.text()
    assert "broken.pdf" in window.banner.message.text()
    page.filter.setText("GOOD")
    settle()
    assert listed(page) == [("good.txt", "Ready")]
    assert page.preview.document.text.shown_text() == "The office opened in 1990."


def test_removing_asks_first_and_leaves_the_file(page, qtbot, settle, folder, project):
    page.table.selectRow(1)
    page.table.setFocus()
    qtbot.keyClick(page.table, Qt.Key.Key_Delete)
    assert len(project.library) == 1
    page.findChild(QMessageBox).defaultButton().click()
    settle()
    assert len(project.library) == 0 and (folder / "good.txt").exists()
    assert ("good.txt", "Ready") not in listed(page)


def test_a_changed_folder_is_followed(page, qtbot, settle, folder):
    (folder / "good.txt").write_text("The office closed in 2020.")
    page.table.selectRow(1)
    qtbot.keyClick(page, Qt.Key.Key_F5)
    settle()
    assert page.preview.document.text.shown_text() == "The office closed in 2020."


@pytest.fixture
def locked(tmp_path):
    pdf = Canvas(str(tmp_path / "locked.pdf"), encrypt="sesame")
    pdf.drawString(72, 700, "The vault holds nine keys.")
    pdf.save()
    return tmp_path / "locked.pdf"


def prompts(window):
    return [dialog for dialog in window.findChildren(QInputDialog) if dialog.isVisible()]


def test_a_locked_pdf_asks_for_its_password_until_it_is_right(page, window, settle, locked):
    window.session.add_documents([locked])
    for password in ("wrong", "sesame"):
        settle()
        (prompt,) = prompts(window)
        assert "locked.pdf" in prompt.labelText()
        prompt.setTextValue(password)
        prompt.accept()
    settle()
    assert ("locked.pdf", "Ready") in listed(page)
    assert not prompts(window) and not window.banner.isVisible()


def test_a_password_can_be_given_later(page, window, qtbot, settle, locked):
    window.session.add_documents([locked])
    settle()
    prompts(window)[0].reject()
    page.table.selectRow(listed(page).index(("locked.pdf", "Locked")))
    qtbot.keyClicks(page.preview.password, "sesame\r")
    settle()
    assert page.preview.document.text.isVisible() and "nine keys" in page.preview.document.text.shown_text()


def test_a_text_that_is_not_english_is_pointed_out(page, window, settle, folder):
    (folder / "brief.txt").write_text("Das Amt wurde im Jahr 1990 eröffnet und ist nicht mehr in der Stadt.", "utf-8")
    window.session.documents.rescan()
    settle()
    assert "brief.txt" in window.banner.message.text() and "tuned for English" in window.banner.message.text()


def test_a_failed_download_says_what_to_do_and_can_be_tried_again(window, settle, folder, tmp_path, monkeypatch):
    window.session.project.init(annotate=False)
    models, missing = tmp_path / "models", downloads.MODELS["reranker"].folder
    models.mkdir()
    for model in downloads.models_folder().iterdir():
        if model.is_dir() and model.name != missing:
            (models / model.name).symlink_to(model)
    copy = downloads.models_folder() / missing
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{refusing.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("ASKWELL_MODELS", str(models))
        window.session.add_documents([folder / "good.txt"])
        settle()
        assert str(models) in window.banner.message.text()
        (models / missing).symlink_to(copy)
        window.banner.way_out.click()
        settle()
    assert not window.banner.isVisible()
