import numpy as np
import pytest
from sklearn.metrics import log_loss, roc_auc_score

from formbot.risk.assessment import assess
from formbot.risk.gradebook import Gradebook, read_gradebook
from formbot.risk.results import RiskOptions
from formbot.workbook.files import read_file


@pytest.fixture
def load(shared_data):
    return lambda name: read_gradebook(read_file(shared_data / "risk" / name)[0])


def scores(past, later, **options):
    """AUC, log loss and recall on a later year, whose outcome is hidden from the model."""
    *columns, outcome = later.columns
    hidden = Gradebook(later.title, later.students, columns)
    forecasts = {f.id: f for f in assess(past, hidden, RiskOptions(outcome.title, **options)).forecasts}
    failed = np.isin(outcome.cells, ["Fail", "Withdrawn"])
    risk, flagged = np.array([forecasts[student.id][2:4] for student in later.students]).T
    return roc_auc_score(failed, risk), log_loss(failed, risk), flagged[failed].mean()


def test_week_five_of_one_year_warns_of_the_next(load):
    auc, _, found = scores(load("oulad-eee/week5-2013J.csv"), load("oulad-eee/week5-2014J.csv"))
    assert auc >= 0.79
    assert found >= 0.8


def test_the_default_beats_the_paper_on_classes_of_the_papers_size(load):
    past, later = load("oulad-eee/week5-2013J.csv"), load("oulad-eee/week5-2014J.csv")
    rng = np.random.default_rng(0)
    samples = [past.of(rng.choice(len(past.students), 181, replace=False)) for _ in range(6)]
    default, paper = (
        np.mean([scores(sample, later, method=method) for sample in samples], axis=0)
        for method in ("default", "paper")
    )
    assert default[0] > paper[0]
    assert default[1] < paper[1]


def reason(assessment, title):
    return next(reason for reason, titles in assessment.left_out.items() if title in titles)


def test_the_date_of_leaving_is_a_leak(load):
    past, now = load("oulad-eee/2013J.csv"), load("oulad-eee/2014J.csv")
    assessment = assess(past, now, RiskOptions("final_result", method="paper"))
    assert "gives the outcome away" in reason(assessment, "date_unregistration")


def test_personal_columns_are_unused(load):
    maths = load("uci-maths/student-mat.csv")
    assessment = assess(maths, maths, RiskOptions("G3", pass_mark=10, method="paper"))
    assert all("personal" in reason(assessment, title) for title in ("sex", "age", "address", "health"))
    assert assessment.influences[0].name == "G2"


@pytest.mark.parametrize(("name", "students"), [("canvas", 4), ("gradescope", 4), ("moodle", 1)])
def test_real_exports_are_read(load, name, students):
    read = load(f"gradebook-layouts/{name}.csv")
    assert len(read.students) == students
    assert all(student.name and student.id != student.name for student in read.students)
    assert sum(column.assignment for column in read.columns) >= 3
