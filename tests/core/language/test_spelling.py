import pytest

from askwell.language.text.spelling import correction, is_slip


def test_fewest_edits_win_then_a_slip_then_frequency():
    counts = {"form": 1, "from": 9, "farm": 50, "deleted": 0, "relation": 1, "relations": 99}
    typed = ["fomr", "firm", "relaton", "deletd", "zebra"]
    assert [correction(word, counts, counts.get) for word in typed] == ["form", "farm", "relation", None, None]
    assert correction("fomr", ["four", "form"], {"four": 9, "form": 1}.get) == "form"


@pytest.mark.parametrize(
    ("typed", "meant", "expected"),
    [
        ("ctiy", "city", True),
        ("citty", "city", True),
        ("populaton", "population", True),
        ("seperate", "separate", True),
        ("mutex", "mute", False),
        ("ropulation", "population", False),
        ("popluaton", "population", False),
    ],
)
def test_slips(typed, meant, expected):
    assert is_slip(typed, meant) == expected
