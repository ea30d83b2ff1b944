import numpy as np
import pytest

from formbot.model.classroom import Use
from tests.questions.helpers import ask, chosen, read, said, uses

PROJECTS = ("Drone", "Greenhouse", "Rover")
RANKS = [[1, 2, 3], [3, 1, 2], [2, 3, 1], [1, 3, 2], [2, 1, 3], [3, 2, 1]]
RATINGS = [[5, 5, 1], [2, 4, 4], [1, 3, 5], [3, 3, 3], [4, 1, 1], [5, 2, 2]]


def per_project(header, table, write=str, names=PROJECTS):
    return {header.format(name): [write(row[n]) for row in table] for n, name in enumerate(names)}


def per_rank(*headers):
    return {header: [PROJECTS[row.index(n)] for row in RANKS] for n, header in enumerate(headers, 1)}


@pytest.mark.parametrize(
    "columns",
    [
        per_rank("1st choice", "2nd choice", "3rd choice"),
        per_rank(
            "Your first choice of project", "Your second choice of project", "Your third choice of project"
        ),
        per_rank("Rank the projects [1]", "Rank the projects [2]", "Rank the projects [3]"),
        per_rank("Erstwunsch", "Zweitwunsch", "Drittwunsch"),
        dict(reversed(per_rank("Choice 1", "Choice 2", "Choice 3").items())),
        per_project("Rank the projects [{}]", RANKS),
        per_project("Projects [{}]", RANKS),
        per_project("Projects [{}]", RANKS, lambda rank: ["1st", "2nd choice", "Third"][rank - 1]),
        per_project("Rate each project (1 = most interested, 3 = least) [{}]", RANKS),
        {
            "List the projects in order of preference": [
                ", ".join(PROJECTS[n] for n in np.argsort(r)) for r in RANKS
            ]
        },
    ],
)
def test_every_layout_of_a_ranking(columns):
    wishes = ask(columns).wishes
    assert (wishes.kind, wishes.projects, wishes.values.tolist()) == ("rank", PROJECTS, RANKS)


INTEREST = [
    "Not at all interested",
    "Slightly interested",
    "Somewhat interested",
    "Very interested",
    "Extremely interested",
]


@pytest.mark.parametrize(
    "columns",
    [
        per_project("Rate each project [{}]", RATINGS),
        per_project("How interested are you in each project? [{}]", RATINGS, lambda n: INTEREST[n - 1]),
        per_project(
            "How interested are you in the {} project?", RATINGS, lambda n: f"{n} - {INTEREST[n - 1]}"
        ),
        per_project("Rank the projects from 1 (least wanted) to 5 (most wanted) [{}]", RATINGS),
    ],
)
def test_every_layout_of_ratings(columns):
    wishes = ask(columns).wishes
    assert (wishes.kind, wishes.projects, wishes.values.tolist()) == ("rating", PROJECTS, RATINGS)


def test_kropkos_layout():
    room = read("student | project1 | project2 | project3\nHo, Julia | 3 | 3 | 1\nKim, Sun | 1 | 4 | 5")
    assert room.wishes.projects == ("project1", "project2", "project3")
    assert (room.wishes.kind, room.wishes.values.tolist()) == ("rating", [[3, 3, 1], [1, 4, 5]])


def test_bare_names_are_projects_when_the_projects_tab_lists_them():
    assert ask(per_project("{}", RATINGS)).wishes is None
    assert ask(per_project("{}", RATINGS), projects=PROJECTS).wishes.values.tolist() == RATINGS


@pytest.mark.parametrize(
    "columns", [per_project("Score the projects [{}]", RANKS), per_project("Rank the projects [{}]", RATINGS)]
)
def test_rank_or_rating_is_asked_and_not_guessed(columns):
    room = ask(columns)
    assert room.wishes is None
    assert "which end is best" in said(room)
    settled = ask(columns, questions=chosen(*([title, "project rank"] for title in columns)))
    assert settled.wishes.kind == "rank"


def test_ties_partial_lists_typos_and_commas():
    room = ask(
        {
            "Choice 1": ["Food, Water and Energy", "Greenhouse", "greenhouse", "Greenhouse", "Rover A"],
            "Choice 2": [
                "Rover A, Rover B",
                "Food, Water and Energy, Rover B",
                "",
                "Greenhouse",
                "Grenhouse",
            ],
        }
    )
    assert room.wishes.projects == ("Food, Water and Energy", "Greenhouse", "Rover A", "Rover B")
    expected = [[1, 0, 2, 2], [2, 1, 0, 2], [0, 1, 0, 0], [0, 1, 0, 0], [0, 2, 1, 0]]
    assert np.nan_to_num(room.wishes.values).tolist() == expected
    assert '"Grenhouse" as "Greenhouse"' in said(room)


def test_ticked_projects_are_wanted():
    room = ask({"Which projects would you be happy to work on?": ["Drone, Rover", "Rover", "Drone", ""]})
    assert np.nan_to_num(room.wishes.values, nan=-1).tolist() == [[1, 1], [0, 1], [1, 0], [-1, -1]]


def test_a_slip_does_not_outweigh_the_class():
    room = ask(per_project("Rate each project [{}]", [*RATINGS, [55, 1, 1]]))
    assert np.isnan(room.wishes.values[6, 0])
    assert '"55"' in said(room)


@pytest.mark.parametrize(
    "columns",
    [
        per_project("Rate your skills for this project [{}]", RATINGS, names=("Python", "Writing", "CAD")),
        per_project(
            "Rate yourself [{}]", RATINGS, names=("Python", "Project management", "Project planning")
        ),
        per_project("Rank your skills [{}]", RANKS, names=("Python", "Writing", "CAD")),
        per_project("Rank these in order of preference [{}]", RANKS, names=("Leader", "Writing", "Coding")),
        per_project("How interested are you in these topics? [{}]", RATINGS),
        per_project("Project {}", RATINGS, names=("management", "planning", "documentation")),
        {"Which project topics interest you?": ["Health, Energy", "Energy", "Health"] * 2},
        {"Which part of a group project do you prefer?": ["Planning", "Building", "Writing"] * 2},
        {"First choice of role": ["Scribe", "Chair"] * 3, "Second choice of role": ["Chair", "Scribe"] * 3},
    ],
)
def test_other_questions_are_not_taken_for_projects(columns):
    assert not {Use.PROJECT_RANK, Use.PROJECT_RATING} & set(uses(ask(columns)))


def test_unknown_words_are_ratings_once_the_instructor_orders_them():
    columns = per_project(
        "Rate each project [{}]", RATINGS, lambda n: ["Mild", "Tepid", "Warm", "Hot", "Ablaze"][n - 1]
    )
    assert "order is unclear" in said(ask(columns))
    questions = chosen(
        *([title, "project rating", "", "Mild; Tepid; Warm; Hot; Ablaze"] for title in columns)
    )
    assert ask(columns, questions=questions).wishes.values.tolist() == RATINGS
