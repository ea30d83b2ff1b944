"""Reading the teams that students came in."""

import pytest

from formbot.model.classroom import Use
from tests.layouts.helpers import EMAILS, STAMPS, index_of, names, own_teams, read_rows, use_by_title
from tests.questions.helpers import NAMES, chosen, rule, said, tab

TRIOS = [NAMES[n : n + 3] for n in range(0, 12, 3)]
BIRDS = ["Owls", "Rooks", "Swifts", "Terns"]
NAMED = list(zip(BIRDS, TRIOS, strict=True))


def email(name):
    return EMAILS[NAMES.index(name)]


@pytest.mark.parametrize(
    "titles",
    [
        [f"Member {n} {what}" for n in (1, 2, 3) for what in ("name", "email", "major")],
        [
            f"{what} of {nth} member"
            for nth in ("first", "second", "third")
            for what in ("Name", "Email", "Major")
        ],
        [
            f"{who} - {what}"
            for who in ("Team leader", "Student #2", "Student #3")
            for what in ("Full name", "E-mail", "Major")
        ],
        [
            f"{who} {what}"
            for who in ("Your", "Teammate 1's", "Teammate 2's")
            for what in ("name", "email", "major")
        ],
        ["Name", "Email", "Major"] * 3,
    ],
)
def test_a_row_with_a_block_for_each_member(titles):
    rows = [["Timestamp", "Group name", *titles, "1st choice of project"]]
    for n, (bird, trio) in enumerate(NAMED):
        blocks = [
            cell
            for seat, name in enumerate(trio)
            for cell in (name, email(name), ("Art", "Law", "Law")[seat])
        ]
        rows.append([STAMPS[n], bird, *blocks, ("Kiln", "Loom")[n % 2]])
    room = read_rows(rows)
    assert own_teams(room) == NAMED
    bob = room.students[index_of(room, "Bob Okafor")]
    assert (bob.email, bob.place, "Law" in bob.answers, "Kiln" in bob.answers) == (
        EMAILS[1],
        "Responses!F2",
        True,
        True,
    )


@pytest.mark.parametrize(
    ("titles", "cells"),
    [
        (["Member 1", "Member 2", "Member 3", "Member 4"], lambda trio: [*trio, "N/A"]),
        (["Member A", "Member B", "Member C"], list),
        (["Name 1", "Name 2", "Name 3"], list),
        (["Names of students"], lambda trio: [", ".join(trio)]),
        (["Please list everyone in your project team, separated by commas"], lambda trio: [", ".join(trio)]),
        (["List all team members"], lambda trio: [", ".join(trio)]),
        (["Members (name and email)"], lambda trio: ["\n".join(f"{name} ({email(name)})" for name in trio)]),
        (["Your name", "Who else is in your team?"], lambda trio: [trio[0], " and ".join(trio[1:])]),
        (["Team leader", "Other members"], lambda trio: [trio[0], "; ".join(trio[1:])]),
        (["Your name", "Teammate 1", "Teammate 2"], list),
        (["Email Address", "Group members"], lambda trio: [email(trio[0]), ", ".join(trio)]),
    ],
)
def test_a_row_that_lists_its_members(titles, cells):
    room = read_rows([["Timestamp", *titles], *([STAMPS[n], *cells(trio)] for n, trio in enumerate(TRIOS))])
    assert names(room) == NAMES
    assert own_teams(room) == [("", trio) for trio in TRIOS]


def test_the_sender_of_a_row_is_not_placed_twice():
    header = ["Timestamp", "Your name", *(f"Member {n} {what}" for n in (1, 2, 3) for what in ("name", "ID"))]
    rows = [
        [STAMPS[n], trio[1], *(c for name in trio for c in (name, 70000 + NAMES.index(name)))]
        for n, trio in enumerate(TRIOS)
    ]
    assert names(read_rows([header, *rows])) == NAMES


def each_answers(title, answers):
    return read_rows([["Timestamp", "Name", title], *zip(STAMPS, NAMES, answers, strict=False)])


def test_each_member_lists_the_team():
    room = each_answers(
        "Your team members", [", ".join(o for o in trio if o != name) for trio in TRIOS for name in trio]
    )
    assert (names(room), own_teams(room)) == (NAMES, [("", trio) for trio in TRIOS])


def test_each_member_gives_the_teams_name():
    given = [
        "The Owls",
        "owls",
        "Team Owls!",
        "Rooks",
        "Rooks",
        "Rookz",
        "none",
        "None",
        "no team yet",
        "No team yet",
        "",
        "",
    ]
    room = each_answers("Team name (if you have one)", given)
    assert [members for _, members in own_teams(room)] == [NAMES[3:5], NAMES[:3]]
    assert 'Only Farid Haddad gave the team "Rookz", which is close to "Rooks"' in said(room)


@pytest.mark.parametrize(
    ("title", "answers"),
    [
        ("Preferred team members", ["Zed Quux, Yan Ito", *(f"Wu {name}son" for name in NAMES)]),
        ("Team member 1", NAMES[1:] + NAMES[:1]),
        ("Teammate 1", [NAMES[n ^ 1] for n in range(12)]),
        ("Suggest a team name", BIRDS * 3),
        ("Team project", BIRDS * 3),
        ("Email 2", [f"other{n}@example.org" for n in range(12)]),
        ("Previous team", BIRDS * 3),
        ("Which team do you support?", BIRDS * 3),
        ("Do you have a team?", ["Yes", "No"] * 6),
        ("Group", ["A", "B"] * 6),
        ("What do you value in team members?", ["Honesty", "Hard Work", "Humour"] * 4),
    ],
)
def test_wishes_and_other_questions_make_no_teams(title, answers):
    room = each_answers(title, answers)
    assert (names(room), room.own_teams) == (NAMES, ())


def test_a_misspelt_member_is_no_new_student():
    room = each_answers(
        "Group members", ["Bob Okafr, Zed", "Ann Lee", "Dev Patel", "Chloe Martin", *[""] * 8]
    )
    assert (names(room), own_teams(room)) == (NAMES, [("", NAMES[:2]), ("", NAMES[2:4])])
    assert 'unclear who is meant by "Zed" in C2' in said(room)


def sign_ups(*teams, **others):
    return read_rows(
        [
            ["Timestamp", "Team name", "Members"],
            *([STAMPS[n], name, ", ".join(m)] for n, (name, m) in enumerate(teams)),
        ],
        **others,
    )


def test_teams_that_overlap_are_not_chained():
    room = sign_ups(("Owls", NAMES[:4]), ("Rooks", NAMES[3:7]))
    assert own_teams(room) == [("Owls", NAMES[:3]), ("Rooks", NAMES[3:7])]
    assert "Listed in more than one team: Dev Patel (C2)" in said(room)


def test_a_team_that_answers_again_has_its_latest_members():
    room = sign_ups(("Owls", NAMES[:3]), ("Owls", [*NAMES[:2], NAMES[5]]))
    assert own_teams(room) == [("Owls", [*NAMES[:2], NAMES[5]])]
    assert "Chloé Martin" in names(room) and "earlier response: Chloé Martin" in said(room)


def test_two_teams_of_one_name_stay_two():
    assert [m for _, m in own_teams(sign_ups(("Owls", TRIOS[0]), ("Owls", TRIOS[1])))] == TRIOS[:2]


def test_nobody_is_claimed_against_their_own_word():
    answers = [", ".join(o for o in trio if o != name) for trio in TRIOS for name in trio]
    answers[11] += ", Ann Lee"
    assert own_teams(each_answers("Team members", answers)) == [("", trio) for trio in TRIOS]


def test_members_are_matched_to_the_roster_and_bound_by_rules():
    roster = tab("\n".join(["Name | Email", *(f"{name} | {email(name)}" for name in NAMES)]), "Roster")
    room = sign_ups(*NAMED[:2], roster=roster, rules=[rule("exclude", "Bob Okafor")])
    assert (len(room.students), own_teams(room)) == (11, [("Owls", ["Ann Lee", "Chloé Martin"]), NAMED[1]])


def test_ignoring_the_teams_keeps_their_students():
    room = sign_ups(*NAMED, questions=chosen(["Members", "ignore", "", ""], ["Team name", "ignore", "", ""]))
    assert (names(room), room.own_teams) == (NAMES, ())


LIST = [[name, f"Team {n // 3 + 1}"] for n, name in enumerate(NAMES)]


@pytest.mark.parametrize(
    "rows",
    [
        [["Student", "Team"], *LIST],
        [["Group", "Name", "Email"], *([n // 3 + 1, name, email(name)] for n, name in enumerate(NAMES))],
        LIST,
        [["Team", "Name"], *([team * (n % 3 == 0), name] for n, (name, team) in enumerate(LIST))],
        [["Team", "Members"], *([team, name] for name, team in LIST)],
        [["Team 1", "Team 2", "Team 3", "Team 4"], *zip(*TRIOS, strict=True)],
        [[f"Team {n}", *trio] for n, trio in enumerate(TRIOS, 1)],
        [["Team", "Student 1", "Student 2", "Student 3"], *([n, *trio] for n, trio in enumerate(TRIOS, 1))],
    ],
)
def test_a_list_in_any_shape_is_adopted(rows):
    room = read_rows(rows)
    assert own_teams(room) == [(f"Team {n}", trio) for n, trio in enumerate(TRIOS, 1)]
    assert all(team.adopted for team in room.own_teams)


def test_sections_may_each_number_their_teams():
    room = read_rows(
        [["Name", "Section", "Team"], *([name, "AB"[n // 6], n % 6 // 3 + 1] for n, name in enumerate(NAMES))]
    )
    assert own_teams(room) == list(zip(["A Team 1", "A Team 2", "B Team 1", "B Team 2"], TRIOS, strict=True))
    assert use_by_title(room)["Section"] is Use.SECTION


def test_teams_may_be_numbered_from_nought():
    room = read_rows([["Name", "Team"], *([name, n // 3] for n, name in enumerate(NAMES))])
    assert own_teams(room) == [(f"Team {n}", trio) for n, trio in enumerate(TRIOS)]


@pytest.mark.parametrize(
    ("titles", "cells"),
    [
        (["Name 1", "Email 1", "Email 2"], lambda name: [name, email(name), f"x{email(name)}"]),
        (["Name 1", "Name 2"], str.split),
        (["Name", "Project name 1", "Project ID 1"], lambda name: [name, "Big Kiln", "P100"]),
    ],
)
def test_other_numbered_columns_hold_no_members(titles, cells):
    room = read_rows([["Timestamp", *titles], *([STAMPS[n], *cells(name)] for n, name in enumerate(NAMES))])
    assert (len(room.students), room.own_teams) == (12, ())
