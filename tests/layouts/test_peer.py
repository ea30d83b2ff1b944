"""A peer evaluation is refused, and a survey that only resembles one is not."""

import pytest

from formbot.model.errors import FormbotError
from tests.course import LocalCourse
from tests.layouts.helpers import EMAILS, STAMPS, read_rows
from tests.questions.helpers import NAMES


def form(*titles):
    """A title that starts with @ holds a classmate, one with ! holds free text, and any other a number."""

    def answer(title, n, at):
        if title[0] == "@":
            return NAMES[(n + 1 + at % 3) % 12]
        return f"Some words on week {n}" if title[0] == "!" else 1 + (n + at) % 5

    rows = [
        [STAMPS[n], EMAILS[n], NAMES[n], *(answer(t, n, at) for at, t in enumerate(titles))]
        for n in range(12)
    ]
    return [["Timestamp", "Email Address", "Your name", *(title.lstrip("@!") for title in titles)], *rows]


EVALUATIONS = [
    [f"Effort on the project [{name}]" for name in NAMES[:4]],
    [f"{what} [{name}]" for what in ("Listening", "Ideas", "Writing") for name in NAMES[:3]],
    [f"How much did {name} contribute?" for name in NAMES[:4]],
    [f"Rate {name}'s participation" for name in NAMES[:4]],
    ["@Teammate's name", "Quality of work", "!Comments"] * 3,
    ["@Team member 1", "Rating", "@Team member 2", "Rating", "Would you work with this team again?"],
    [
        "@Name of group member",
        "This person came to meetings",
        "@Name of group member",
        "This person came to meetings",
    ],
    ["@Who are you evaluating?", "Attendance", "Communication", "!Private comments"],
    ["Contribution [Yourself]", "Contribution [Member 2]", "Contribution [Member 3]"],
    ["!Divide 100 points among your team members"],
]
SURVEYS = [
    [f"How much would you like to work with [{name}]" for name in NAMES],
    [f"How well do you know [{name}]" for name in NAMES],
    [f"Rate each classmate as a possible teammate [{name}]" for name in NAMES],
    ["@Preferred teammate 1", "Rating", "@Preferred teammate 2", "Rating"],
    ["@Teammate 1", "@Teammate 2", "Effort"],
    ["@Teammate 1", "How much do you want to work with this person?"],
    ["@Partner", "How much effort will you put in?", "Rate your teamwork"],
    ["@Member 2", "Member 2 Python skill", "@Member 3", "Member 3 Python skill"],
    ["Divide 100 points among the projects [Kiln]", "Divide 100 points among the projects [Loom]"],
    ["How important is a teammate's reliability?", "Rate your contribution to past teams"],
    [*EVALUATIONS[0], "@Who would you like to work with next?"],
]


@pytest.mark.parametrize("titles", EVALUATIONS)
def test_a_peer_evaluation_is_refused(titles):
    with pytest.raises(FormbotError, match=r"Responses![DE]1: This is a peer evaluation"):
        read_rows(form(*titles))


@pytest.mark.parametrize("titles", SURVEYS)
def test_a_team_survey_is_never_refused(titles):
    assert len(read_rows(form(*titles)).students) == 12


def test_run_writes_nothing_for_a_peer_evaluation():
    assert "peer evaluation" in LocalCourse(form(*EVALUATIONS[0])).refused("run")
