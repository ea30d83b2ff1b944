from pathlib import Path

import pandas as pd
import pytest

import formbot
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
