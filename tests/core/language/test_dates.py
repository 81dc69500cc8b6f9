import pytest

from askwell.language.text.dates import find_date, is_ambiguous, iso_date, parse_date


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ("2024/2/1", "2024-02-01"),
        ("2024-02-01T10:15:00Z", "2024-02-01"),
        ("D:20240201101500Z", "2024-02-01"),
        ("01.02.2024", "2024-02-01"),
        ("2/13/2024", "2024-02-13"),
        ("13/2/2024", "2024-02-13"),
        ("02/02/2024", "2024-02-02"),
        ("Feb 1st, 2024", "2024-02-01"),
        ("1st of February 2024", "2024-02-01"),
        ("on 1 February 2024", "2024-02-01"),
        ("01FEB2024", "2024-02-01"),
        (45323, "2024-02-01"),
        ("01/02/2024", ""),
        ("2024-02-31", ""),
        ("February 2024", ""),
        ("2024", ""),
    ],
)
def test_stated_days(stated, expected):
    assert iso_date(stated) == expected


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("on Sept. 5, 1999 or so", (19990905, 19990905)),
        ("in March of 1999", (19990301, 19990331)),
        ("the 1999 season", (19990101, 19991231)),
        ("on 01/02/2024", None),
        ("some day", None),
    ],
)
def test_dates_in_running_text(text, period):
    assert find_date(text) == period
    assert parse_date(text) is None


def test_only_the_caller_settles_a_date_that_reads_two_ways():
    assert is_ambiguous("01/02/2024") and not is_ambiguous("13/02/2024")
    assert parse_date("01/02/2024") is None
    assert parse_date("01/02/2024", day_first=True).first == 20240201
    assert parse_date("01/02/2024", day_first=False).first == 20240102
