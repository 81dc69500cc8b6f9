import pytest


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["facts", "status"], "Entities:"),
        (["facts", "proposed", "--relation", "born-in"], "Erik Wesner — place of birth → Raleigh  (mined)"),
        (["facts", "why", "Wesner", "born in", "Raleigh"], "he was born and raised in Raleigh"),
        (["facts", "connect", "Tesla, Morgan"], "Wardenclyffe Tower"),
        (["facts", "match", "?x born-in ?y; ?y located-in Denmark"], "Niels Bohr\tCopenhagen"),
        (["facts", "entails", "painkiller that does not upset the stomach"], "Tylenol — is a → painkiller"),
        (["entities", "find", "curie"], "Marie Curie\tperson"),
        (["entities", "show", "NDI"], "Norland Data Institute"),
    ],
)
def test_each_reading_command_prints_text_and_json(mined, askwell, askwell_json, arguments, expected):
    status, out, err = askwell(*arguments)
    assert (status, err) == (0, "")
    assert expected in out
    assert askwell_json(*arguments)


def test_corrections(mined, askwell, askwell_json):
    askwell_json("facts", "reject", "Marie Curie", "born in", "Warsaw")
    assert askwell_json("facts", "why", "Marie Curie", "place of birth", "Warsaw")[0]["accepted"] is False
    askwell_json("facts", "withdraw", "Marie Curie", "born in", "Warsaw")
    assert "accepted" not in askwell_json("facts", "why", "Marie Curie", "place of birth", "Warsaw")[0]
    askwell_json("entities", "merge", "Oslo", "Warsaw")
    askwell_json("entities", "label", "Oslo", "capital")
    (entity,) = askwell_json("entities", "show", "Oslo")
    assert (entity["name"], entity["aliases"], entity["types"][0]["type"]) == ("Warsaw", ["Oslo"], "capital")
    askwell_json("entities", "split", "Oslo")
    assert askwell_json("entities", "show", "Oslo")[0]["name"] == "Oslo"
    assert "`facts mine` brings it up to date" in askwell("entities", "find")[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["facts", "import", "missing.csv"], "missing.csv"),
        (["facts", "why", "Tesla", "born in", "Oslo"], "has no fact"),
        (["facts", "accept", "Tesla", " ", "Oslo"], "has no relation"),
        (["facts", "forget", "other.csv"], "No facts were imported"),
        (["entities", "split", "Oslo"], "not an alias"),
    ],
)
def test_a_failure_names_its_cause(mined, askwell, arguments, message):
    status, out, err = askwell(*arguments)
    assert (status, out) == (1, "")
    assert message in err
