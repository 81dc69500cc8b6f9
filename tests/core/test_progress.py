from askwell.progress import Pace


def test_the_time_left_leaves_out_the_start_and_begins_anew_with_each_stage():
    clock = [0]
    pace = Pace(lambda: clock[0])

    def said(at, *report):
        clock[0] = at
        pace(*report)
        return str(pace)

    assert said(0, "Reading", 0, 100) == "Reading · 0%"
    assert said(50, "Reading", 10, 100) == "Reading · 10%"
    assert said(60, "Reading", 20, 100) == "Reading · 20% · 2 min left"
    assert said(61, "Saving", 1, 2) == "Saving · 50%"
