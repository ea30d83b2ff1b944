"""The Teammate Matcher paper's results, read off formbot's own tabs."""

import numpy as np
import pandas as pd
import pytest

from formbot.comparison import features
from formbot.model.classroom import Classroom, Mode, Use
from formbot.model.problem import Problem
from formbot.model.settings import Settings
from formbot.questions.reading import read_classroom
from formbot.tabs.questions import read_overrides
from formbot.workbook.base import Tab
from formbot.workbook.files import read_file
from tests.comparison.classes import availability, by_title, compared, pages, students, trait, words

HABITS = ("weekly_hours", "role_pref", "deadline_style", "checkin_freq", "collab_style", "detail_orientation")
TABLE_5_2 = {
    "K-Means": ("2 to 10", 0.0944, 1.5135, 3.1690, 0.1969, 0.6278, 7.875),
    "Ward": ("2 to 7", 0.0938, 1.5959, 3.1640, 0.2042, 0.6174, 7.75),
    "Hungarian": ("3 to 6", 0.0430, 1.7732, 2.7089, 0.2125, 0.6069, 7.875),
    "GMM": ("3 to 6", 0.1502, 1.3610, 6.3377, 0.1359, 0.4845, 6.75),
}
# By column of the responses: the paper's name for the question, and its order of the options.
ORDINALS = {
    3: ("year", "Freshman; Sophomore; Junior; Senior; Graduate"),
    6: ("weekly_hours", "Less than 3 hours; 3–5 hours; 6–9 hours; 10+ hours"),
    16: (
        "role_pref",
        "I prefer to follow clear instructions; I prefer to contribute as a specialist; "
        "I'm comfortable in either role; I prefer to lead and coordinate",
    ),
    17: (
        "deadline_style",
        "I work best under pressure, closer to the deadline; I work steadily throughout; "
        "I finish well before the deadline",
    ),
    19: ("checkin_freq", "Only when necessary; Once a week; A few times a week; Daily"),
    20: (
        "collab_style",
        "Work independently and combine at the end; A mix — divide tasks but check in regularly; "
        "Collaborate closely throughout",
    ),
}
OTHERS = {18: "comm_", 21: "detail_", 22: "conflict_", 23: "gpa_", 24: "contrib_", 25: "pain_"}


@pytest.fixture
def processed(shared_data):
    return pd.read_csv(shared_data / "teams" / "dtsc2302" / "processed.csv")


def papers_class(processed):
    def block(prefix):
        return processed.filter(regex=f"^{prefix}_")

    traits = [
        *(trait(name, Use.SIMILAR, processed[name]) for name in HABITS),
        *(trait(name, Use.SIMILAR, block(name), list(block(name))) for name in ("comm", "conflict")),
        *(trait(name, Use.SKILL, processed[name]) for name in block("skill")),
        trait("GPA", Use.GPA, processed["gpa_band"]),
    ]
    times = availability(block("avail").to_numpy(bool), tuple((name, "") for name in block("avail")))
    modes = block("meeting").to_numpy() @ np.array([Mode.IN_PERSON_ONLY, Mode.REMOTE_ONLY, Mode.EITHER])
    return Problem(Classroom(students(31), (), tuple(traits), times, modes), Settings())


def test_the_tabs_reproduce_the_papers_results(processed):
    metrics, _, insights = pages(*compared(papers_class(processed)))

    plain, distinct = by_title(metrics, "Skill variance"), by_title(metrics, "Measured on")
    for model, (sizes, *figures) in TABLE_5_2.items():
        row = plain[model] | distinct[model]
        names = ("Silhouette", "Davies-Bouldin", "Calinski-Harabasz", "Skill variance", "Schedule overlap")
        assert [round(row[name], 4) for name in (*names, "Skill coverage")] == figures
        assert (row["Teams"], row["Sizes"]) == (8, sizes)
    assert distinct["Ward"]["Measured on"].endswith("(29 features)")

    trial = by_title(metrics, "Seeds tried")["K-Means, as in the paper"]
    assert trial["With and without GPA"] == 0.3397
    assert trial["New seed, highest"] < 1

    patterns = by_title(insights, "Variance explained")
    shares = [round(100 * patterns[f"Pattern {n}"]["Variance explained"], 2) for n in (1, 2, 3, 4)]
    assert shares == [15.80, 13.46, 9.00, 8.65]
    assert "avail_sat (+0.38)" in words(insights)
    assert "11 patterns to reach 80%" in words(insights)
    assert "into 2 groups, with a silhouette of 0.124" in words(insights)


def test_the_responses_encode_to_the_papers_fifty_features(shared_data, processed):
    (responses,) = read_file(shared_data / "teams" / "dtsc2302" / "responses.csv")
    header = responses.rows[0]
    rows = [[header[column], "similar", order] for column, (_, order) in ORDINALS.items()]
    questions = Tab("Questions", [["Question", "Use as", "Options in order"], *rows, [header[25], "similar"]])
    room = read_classroom(responses, Settings(), overrides=read_overrides(questions))
    space = features.encode([*features.logistics(room), *room.traits], len(room.students))

    names = {column: name for column, (name, _) in ORDINALS.items()} | OTHERS
    names |= dict(zip(range(8, 16), processed.filter(like="skill_"), strict=True))
    names |= {Use.FREE: "avail_", Use.MEETING_MODE: "meeting_"}
    unmatched = dict(processed.items())
    for source, values in zip(space.sources, space.points.T, strict=True):
        prefix = names.get(source.question.column) or names[source.question.use]
        same = [
            name for name in unmatched if name.startswith(prefix) and np.allclose(unmatched[name], values)
        ]
        assert same, f"no feature of the paper's matches one from {source.question.title}"
        del unmatched[same[0]]
    # Nobody chose this option, so the responses cannot show that it was offered.
    assert {name: set(values) for name, values in unmatched.items()} == {"pain_workload": {0}}
