"""Hand edits, and damage to the Teams tab."""

import pytest

from formbot.solver import forming
from tests.course import NAME
from tests.term.conftest import both_kinds


def first(course, team):
    return course.teams()[team][0]


@both_kinds
def test_a_moved_student_is_pinned_and_nobody_else_moves(course):
    before, mover = course.team_of(), first(course, "Team 1")
    course.edit(mover, "Team", "team2")
    course.do("run")
    assert course.team_of() == before | {mover: "Team 2"}
    assert course.pinned() == {mover}
    assert "It has 5 members, and was formed for 4" in course.text("Checks")
    assert course.do("run")["status"] == "unchanged"


@both_kinds
def test_pins_outlast_a_rerun_until_they_are_unticked(course):
    mover, ticked = first(course, "Team 1"), first(course, "Team 3")
    course.edit(mover, "Team", "Team 2")
    course.edit(ticked, "Pinned", True)
    course.do("rerun", "--seed", 5)
    assert (course.team_of()[mover], course.team_of()[ticked]) == ("Team 2", "Team 3")
    assert {len(team) for team in course.teams().values()} == {4}
    course.edit(mover, "Pinned", False)
    course.do("run")
    assert course.pinned() == {ticked}


def test_a_renamed_team_pins_nobody_and_keeps_its_name(course):
    members = course.teams()["Team 2"]
    for name in members:
        course.edit(name, "Team", "Owls")
    assert course.do("run")["moves"] == []
    assert course.teams()["Owls"] == members
    assert course.pinned() == set()
    course.do("rerun", "--no-gpa")
    assert list(course.teams()) == ["Team 1", "Owls", "Team 3", "Team 4"]


def test_giving_a_team_anothers_name_merges_them(course):
    members = course.teams()["Team 2"]
    for name in members:
        course.edit(name, "Team", "Team 1")
    course.do("run")
    assert len(course.teams()["Team 1"]) == 8
    assert course.pinned() == set(members)


@pytest.mark.parametrize("kind", ["apart", "together", "pin"])
def test_an_edit_that_breaks_a_rule_is_flagged_and_stands(course, late, kind):
    mover, mate = course.teams()["Team 1"][:2]
    names = {"apart": (mover, first(course, "Team 2")), "together": (mover, mate), "pin": (mover,)}[kind]
    course.rule(kind, *names, value="Team 1" * (kind == "pin"))
    course.do("run")
    expected = course.team_of() | {mover: "Team 2"}
    course.edit(mover, "Team", "Team 2")
    course.do("run")
    course.add(late[0])
    course.do("run")
    assert course.team_of().items() >= expected.items()
    assert f'by hand broke the rule "{kind}"' in course.text("Checks")

    course.edit(mover, "Pinned", False)
    course.do("run")
    teams = {course.team_of()[name] for name in names}
    assert len(teams) == (2 if kind == "apart" else 1)
    assert "broke the rule" not in course.text("Checks")


def test_a_new_rule_moves_the_student_who_is_not_pinned(course):
    mover, host = first(course, "Team 1"), first(course, "Team 2")
    course.edit(mover, "Team", "Team 2")
    course.do("run")
    course.rule("apart", mover, host)
    assert [move["student"] for move in course.do("run")["moves"]] == [host]


@both_kinds
def test_sorted_rows_and_added_columns_stay_with_their_students(course, late):
    course.add_column("Mark")
    names = sorted(course.team_of(), reverse=True)
    for name in names[:3]:
        course.edit(name, "Mark", f"for {name}")
    course.sort(1, reverse=True)
    assert course.do("run")["status"] == "unchanged"
    course.add(late[0])
    for command in ("run", "rerun"):
        course.do(command)
        assert [row["Name"] for row in course.records()] == [*names, late[0][NAME]]
        assert [row["Mark"] for row in course.records()] == [f"for {name}" for name in names[:3]] + [""] * 14


@both_kinds
def test_a_formula_stays_with_its_student(course):
    name = first(course, "Team 1")
    course.add_column("Shout")
    course.edit(name, "Shout", "=UPPER(B2)&$A$1")
    course.edit(name, "Team", "Team 4")
    course.do("run")
    assert (course.line(name), course.team_of()[name]) == (1, "Team 4")
    assert course.formula(1, course.values("Teams")[0].index("Shout")) == "=UPPER(B2)&$A$1"


@both_kinds
def test_a_leavers_added_cells_are_kept_and_come_back_with_them(course):
    name, rows = first(course, "Team 1"), course.rows
    course.add_column("Mark")
    course.edit(name, "Mark", "B+")
    course.drop(name)
    course.do("run")
    course.do("rerun")
    row = course.records()[0]
    assert (row["Name"], row["Team"], row["Mark"]) == (name, "", "B+")
    course.answer(rows)
    course.do("run")
    assert [(bool(row["Team"]), row["Mark"]) for row in course.records() if row["Name"] == name] == [
        (True, "B+")
    ]


def test_a_corrected_name_and_an_agreed_time_stay(course, late):
    name = first(course, "Team 1")
    course.edit(name, "Meets", "Fridays in the library")
    course.edit(name, "Name", "Bo")
    course.do("run")
    course.add(late[0])
    course.do("run")
    assert [(r["Team"], r["Meets"]) for r in course.records() if r["Name"] == "Bo"] == [
        ("Team 1", "Fridays in the library")
    ]


DAMAGE = {
    "Team column": (lambda c: c.delete_column("Teams", 0), "deleted or retitled: Team"),
    "ID column": (lambda c: c.delete_column("Teams", 2), "deleted or retitled: ID"),
    "row": (lambda c: c.delete_row("Teams", 3), "There was no row for"),
    "header": (lambda c: [c.set("Teams", 0, n, None) for n in range(6)], "header row was missing"),
    "cell": (lambda c: c.set("Teams", 3, 0, None), "Team cell was empty"),
    "double": (lambda c: c.append("Teams", c.values("Teams")[3][:4]), "had 2 rows"),
    "tab": (lambda c: c.delete_tab("Teams"), "deleted or emptied"),
}


@pytest.mark.parametrize(
    ("enrol", "damage"),
    [*(("google", damage) for damage in DAMAGE), ("local", "ID column"), ("local", "tab")],
    indirect=["enrol"],
)
def test_damage_is_explained_and_mended(course, damage):
    course.edit(first(course, "Team 1"), "Pinned", True)
    course.do("run")
    before = sorted(map(str, course.records()))
    harm, explanation = DAMAGE[damage]
    harm(course)
    course.do("run")
    assert sorted(map(str, course.records())) == before
    assert explanation in course.text("Checks")
    assert course.do("run")["status"] == "unchanged"


def test_a_row_that_mixes_two_students_stops_the_run(course):
    course.edit(first(course, "Team 1"), "Name", first(course, "Team 2"))
    assert "Teams!B2: This row mixes different students" in course.refused("run")


@both_kinds
def test_a_row_typed_for_a_future_student_waits_for_them(course, late):
    name = late[0][NAME]
    course.append("Teams", ["Team 3", name])
    assert course.do("run")["metrics"]["students"] == 16
    assert name in course.text("Checks")
    course.add(late[0])
    course.do("run")
    assert [row["Team"] for row in course.records() if row["Name"] == name] == ["Team 3"]


@both_kinds
def test_without_history_the_teams_carry_on_from_the_tab(course):
    name = first(course, "Team 1")
    course.edit(name, "Team", "Team 2")
    course.do("run")
    before = course.team_of()
    course.delete_tab("History")
    course.do("run")
    assert (course.team_of(), course.pinned()) == (before, {name})


@both_kinds
def test_a_renamed_tab_is_still_formbots(course):
    course.rename_tab("Teams", "Groups")
    course.do("rerun", "--team-size", 8)
    assert "Teams" not in course.titles()
    assert {row["Team"] for row in course.records("Groups")} == {"Team 1", "Team 2"}


@both_kinds
def test_an_edit_made_while_the_optimiser_works_is_kept(course, monkeypatch):
    name, form_teams = first(course, "Team 1"), forming.form

    def slowly(*arguments):
        monkeypatch.setattr(forming, "form", form_teams)
        course.edit(name, "Team", "Team 4")
        return form_teams(*arguments)

    monkeypatch.setattr(forming, "form", slowly)
    course.do("rerun")
    assert (course.team_of()[name], course.pinned()) == ("Team 4", {name})
