import pytest


def test_findings_are_kept_changed_and_exported(folder, askwell, askwell_json, tmp_path):
    assert "no finding yet" in askwell("findings")[1]
    (answer,) = askwell_json("findings", "keep", "--ask", "Who holds the keys?", "--no-reader", "--note", "Call")
    assert (answer["number"], answer["answer"], answer["note"]) == (1, "Zorblat Quuxley", "Call")
    askwell_json("findings", "keep", "--search", "jam", "--within", folder / "sales.csv")
    askwell_json("findings", "keep", "--document", folder / "lease.md", "--words", "The  deposit")
    askwell_json("findings", "keep", "--document", folder / "lease.md", "--words", "0:5")
    askwell_json("findings", "edit", 3, "--heading", "Money")
    assert askwell_json("findings", "move", 3, 1)[0]["quotation"] == "The deposit"
    assert askwell_json("findings", "remove", 4, 4) == [{"removed": 1}]
    assert [one["heading"] for one in askwell_json("findings")] == ["Money", "Who holds the keys?", "jam"]
    assert f"1. Money\n   “The deposit”\n   Lease ({folder / 'lease.md'})\n2. " in askwell("findings")[1]
    assert askwell_json("findings", "export", tmp_path / "out.md", 2)[0]["findings"] == 1
    assert "## 1. Who holds the keys?" in (tmp_path / "out.md").read_text("utf-8")
    askwell_json("labels", "undo")
    assert askwell_json("findings")[3]["quotation"] == "Lease"


@pytest.mark.parametrize(
    ("arguments", "status", "reason"),
    [
        (["keep"], 2, "Give one of"),
        (["keep", "--document", "lease.md"], 2, "go together"),
        (["keep", "--document", "lease.md", "--words", "parking"], 1, "does not have the words"),
        (["keep", "--document", "lease.md", "--words", "5:9000"], 1, "lies outside"),
        (["keep", "--search", "deposit", "--rank", "0"], 1, "no result 0"),
        (["keep", "--ask", "Who painted the Mona Lisa?", "--no-reader"], 1, "nothing was kept"),
        (["edit", "1"], 2, "Give --heading or --note"),
        (["move", "1", "2"], 1, "no finding 1"),
    ],
)
def test_a_mistake_is_explained(folder, askwell, monkeypatch, arguments, status, reason):
    monkeypatch.chdir(folder)
    outcome = askwell("findings", *arguments)
    assert outcome[0] == status and reason in outcome[2]
