from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import formbot
from formbot.criteria.batch import padded
from formbot.criteria.criterion import Criterion, Level, Metric
from formbot.survey.demo import simulate
from tests.course import NAME, write_csv

ROWS = simulate(13, seed=2)


def test_a_data_frame_gives_the_same_teams_as_the_command():
    source = write_csv("class.csv", ROWS)
    rules = pd.DataFrame({"Rule": ["together"], "Students": [f"{ROWS[1][NAME]}; {ROWS[2][NAME]}"]})
    rules.to_csv("rules.csv", index=False)
    result = formbot.form_teams(pd.read_csv(source), rules=rules, team_size=(3, 5), gpa=False)
    assert not list(Path().glob("*.xlsx"))
    outcome = formbot.run(source, rules="rules.csv", team_size="3-5", gpa=False)
    assert result.teams.to_dict("records") == list(outcome.rows)
    assert result.metrics == outcome.metrics
    team_of = result.teams.set_index("Name")["Team"]
    assert team_of[ROWS[1][NAME]] == team_of[ROWS[2][NAME]]


def test_an_unknown_setting_is_named():
    with pytest.raises(formbot.FormbotError, match="no setting size"):
        formbot.form_teams(pd.DataFrame(ROWS[1:], columns=ROWS[0]), size=4)


class YearsApart(Criterion):
    level = Level.SKILLS
    metric = Metric("years_apart", "Years apart", "decades between the most and least experienced.", digits=0)

    def measure(self, teams):
        years = padded(self.cohort.numbers("Years"), empty=np.nan)
        return (teams.fold(np.fmax, years) - teams.fold(np.fmin, years)) / 10


def with_years(years, criterion=YearsApart):
    responses = pd.DataFrame({"Name": list("ABCDEFGH"), "Years": years})
    questions = pd.DataFrame({"Question": ["Years"], "Use as": ["ignore"]})
    return formbot.form_teams(responses, questions=questions, criteria=[criterion], team_size=2).metrics


@pytest.mark.parametrize(
    ("years", "misses"),
    [
        ([1, 5, 9, None, None, None, None, None], 0),  # some teams have no figure
        ([None] * 8, None),  # none has
        ([1, 2, 2, 3, 3, 4, 4, 5], 1),  # part of a miss is one, so one wide gap beats four narrow ones
    ],
)
def test_a_goal_of_your_own(years, misses):
    metrics = with_years(years)
    assert (metrics.get("years_apart"), metrics["proven_best"]) == (misses, True)


def test_a_goal_where_higher_is_better_counts_the_teams_that_meet_it():
    class YearsAlike(YearsApart):
        metric = Metric("years_alike", "Years alike", "teams of equal experience.", better=1, digits=0)

    assert with_years([1, 2, 2, 3, 3, 4, 4, 5], YearsAlike)["years_alike"] == 3


@pytest.mark.parametrize("key", ["teams", "proven_best"])
def test_a_criterion_cannot_take_another_figures_key(key):
    class Clashing(YearsApart):
        metric = Metric(key, "Clashing", "")

    with pytest.raises(formbot.FormbotError, match=key):
        with_years(range(8), Clashing)
