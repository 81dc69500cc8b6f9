from askwell.progress import Pace


def test_the_time_left_leaves_out_the_start_and_begins_anew_with_each_stage():
    now = 0
    pace = Pace(lambda: now)
    said = []
    for now, *report in [
        (0, "Reading", 0, 100),
        (50, "Reading", 10, 100),
        (60, "Reading", 20, 100),
        (61, "Saving", 0, 0),
    ]:
        pace(*report)
        said.append(str(pace))
    assert said == ["Reading · 0%", "Reading · 10%", "Reading · 20% · 2 min left", "Saving"]
