from askwell.labels.model import Label
from askwell.labels.storage.table import LabelFilter
from askwell.questions.analysis import Correction
from askwell_desktop.widgets import dialogs

DATE = Label(Correction(answer_type="NUM:date"))


def test_the_curve_is_drawn_and_a_version_restored(window, project, settle):
    project.exchange.import_text("\n".join(f"When did bridge {number} open?" for number in range(100)))
    entries = project.table.find(LabelFilter(share="check")) + project.table.find(LabelFilter(share="train"))[:5]
    project.labels.save_many([(entry.question, DATE) for entry in entries], "Fill")
    project.train()
    tab = window.show_page("Models").learning
    settle()
    assert [(point.labels, point.type_accuracy) for point in tab.curve.points] == [(0, 1), (5, 1)]
    assert tab.curve.grab().width() > 0
    tab.versions.select(1)
    tab.restore()
    settle()
    assert (project.models.versions.in_use, tab.versions.topLevelItem(1).text(0)) == (0, "0  ✓ in use")


def test_a_test_set_is_frozen_scored_and_exported(window, project, settle, tmp_path, monkeypatch):
    project.labels.save_many([(f"When did bridge {number} open?", DATE) for number in range(6)], "Fill")
    page = window.show_page("Models")
    page.show_tab(tab := page.comparison)
    form = tab.freeze()
    form.fields["Questions"].setValue(4)
    form.button.click()
    settle()
    tab.evaluate()
    settle()
    assert [tab.rows.topLevelItem(0).text(column) for column in (0, 2, 4)] == ["In use", "4", "1.000 (1.000–1.000)"]
    monkeypatch.setattr(dialogs, "file_to_save", lambda *_: tmp_path / "scores.tex")
    tab.export(".tex")
    settle()
    assert "In use & all & 4" in (tmp_path / "scores.tex").read_text()
