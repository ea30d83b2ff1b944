import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from formbot.model.errors import FormbotError, UsageError
from formbot.risk.assessment import assess
from formbot.risk.results import RiskOptions
from tests.risk.books import EARLY, book, canvas, gradescope, make_class, moodle, typed

PAST, NOW = make_class(1, 200), make_class(2, 150, finished=False)


def run(past=None, now=None, outcome="Result", **options):
    return assess(book(past or typed(PAST)), book(now or typed(NOW)), RiskOptions(outcome, **options))


def by_id(assessment):
    return {forecast.id: forecast for forecast in assessment.forecasts}


@pytest.fixture(scope="module")
def usual():
    return run()


@pytest.mark.parametrize(
    ("layout", "outcome"), [(canvas, "Final Score"), (moodle, "Course total"), (gradescope, "Final Score")]
)
def test_each_export_finds_those_who_go_on_to_fail(layout, outcome):
    forecasts = by_id(run(layout(PAST), layout(NOW), outcome, pass_mark=55))
    assert sorted(forecasts) == NOW.ids
    assert roc_auc_score(NOW.failed, [forecasts[id].risk for id in NOW.ids]) > 0.85
    assert np.mean([forecasts[id].flagged for id in np.array(NOW.ids)[NOW.failed]]) > 0.8


def test_the_list_runs_from_the_highest_risk_and_every_flag_has_a_reason(usual):
    risks = [forecast.risk for forecast in usual.forecasts]
    assert risks == sorted(risks, reverse=True)
    assert all(forecast.flagged == (forecast.risk >= usual.threshold) for forecast in usual.forecasts)
    assert all(forecast.why for forecast in usual.forecasts if forecast.flagged)


def test_the_order_of_rows_changes_nothing(usual):
    (past_header, *past), (header, *now) = typed(PAST), typed(NOW)
    assert run([past_header, *past[::-1]], [header, *now[::-1]]).forecasts == usual.forecasts


def test_reasons_quote_the_marks_and_an_excuse_is_no_reason():
    now = canvas(NOW)
    for row, midterm in zip(now[3:], ["", "0.00", "EX", "N/A"], strict=False):
        row[5:8] = "7.00", "14.00", midterm
    forecasts = by_id(run(canvas(PAST), now, "Final Score", pass_mark=55))
    absent, zero, excused, unassigned = (forecasts[id] for id in NOW.ids[:4])
    assert absent.why == "Midterm: missing"
    assert zero.why.startswith("Midterm: 0 of 50 (usually 3")
    assert (absent.flagged, zero.flagged, excused.flagged, unassigned.flagged) == (True, True, False, False)
    assert excused.why == ""


def test_a_blank_is_a_warning_even_if_last_year_had_none():
    past = typed(PAST, **{title: np.nan_to_num(PAST.marks[title]) for title in EARLY})
    now = typed(NOW)
    now[1][2:5] = "", "", ""
    assessment = run(past, now)
    assert by_id(assessment)[NOW.ids[0]].flagged
    assert 'Nobody lacked "Quiz 1", "Homework 1" and "Midterm"' in assessment.cautions[0]


def test_a_harder_test_and_a_typing_slip_are_pointed_out(usual):
    now = typed(NOW, Midterm=np.maximum(NOW.marks["Midterm"] - 7, 0))
    now[1][2] = "77"
    slip, shift = run(now=now, method="paper").cautions[:2]
    assert '"Quiz 1" is far above last year\'s highest for 1 student' in slip
    assert '"Midterm" averages' in shift
    assert not usual.cautions


def test_capacity_flags_exactly_that_many_and_reports_its_own_cost(usual):
    few = run(capacity=12)
    assert [forecast.flagged for forecast in few.forecasts] == [True] * 12 + [False] * 138
    assert few.rates.precision.value > usual.rates.precision.value
    assert few.rates.recall.value < 0.4


def test_a_lower_recall_flags_fewer(usual):
    half = run(recall=0.5)
    assert half.flagged < usual.flagged
    assert half.rates.recall.low < 0.5 < half.rates.recall.high


def test_students_without_a_result_are_not_counted_as_passing():
    past = typed(PAST)
    for row in past[1:11]:
        row[-1] = ""
    assessment = run(past, method="paper")
    assert len(assessment.failed) == 190
    assert "no result: 10" in assessment.cautions[0]


@pytest.mark.parametrize(
    ("past", "message"),
    [
        (typed(NOW), "holds no results"),
        (typed(make_class(1, 25)), "Too few students"),
        (typed(PAST, Result=np.where(np.arange(200) < 4, "Fail", "Pass")), "Too few failures"),
        (typed(PAST, Result=["Fail"] * 200), "Too few passes"),
        (typed(PAST, Result=np.where(np.arange(200) % 3, "Pass", "Fail")), "no better than chance"),
    ],
)
@pytest.mark.parametrize("method", ["default", "paper"])
def test_no_list_is_made_from_too_little(past, message, method):
    with pytest.raises(FormbotError, match=message):
        run(past, method=method)


def test_a_class_with_no_marks_yet_is_told_so():
    with pytest.raises(FormbotError, match=r"Quiz 1, Homework 1, Midterm and Final Exam: Not filled in yet"):
        run(now=typed(NOW, **dict.fromkeys(EARLY, [""] * 150)))


@pytest.mark.parametrize(
    "options", [{"recall": 90}, {"recall": 0.8, "capacity": 5}, {"recall": 0.8, "method": "paper"}]
)
def test_options_that_cannot_hold_are_refused(options):
    with pytest.raises(UsageError):
        RiskOptions("Result", **options)
