"""Rules, late adds, undo and the next round."""

import random
from itertools import combinations

import pytest

from formbot.survey.demo import simulate
from tests.course import NAME, LocalCourse, write_csv
from tests.term.conftest import CLASS, both_kinds


def pairs(course):
    return {frozenset(pair) for team in course.teams().values() for pair in combinations(team, 2)}


def test_a_late_add_and_a_drop_move_nobody_else(course, late):
    before = course.team_of()
    leaver = next(iter(before))
    course.drop(leaver)
    course.add(*late[:2])
    result = course.do("run")
    del before[leaver]
    assert course.team_of().items() >= before.items()
    assert sorted(move["why"] for move in result["moves"]) == ["joined", "joined", "left"]
    summary = course.text("Summary")
    assert f"{leaver} | Left Team 1" in summary
    assert late[0][1] in summary.partition("Whom to tell")[2]


def test_a_class_that_grew_by_a_quarter_is_told_to_rerun(course, late):
    course.add(*late[:4])
    course.do("run")
    assert course.values("Summary")[0][0].startswith("The class has grown from 16 to 20")


def test_a_student_who_changes_section_moves_with_it(enrol):
    course = enrol(simulate(16, 1, sections=("A", "B")))
    course.do("run")
    before, mover = course.team_of(), course.rows[1]
    course.answer([course.rows[0], [*mover[:3], "B", *mover[4:]], *course.rows[2:]])
    assert [move["student"] for move in course.do("run")["moves"]] == [mover[NAME]]
    assert (before[mover[NAME]] in ("Team 1", "Team 2")) and course.team_of()[mover[NAME]] in (
        "Team 3",
        "Team 4",
    )


@both_kinds
def test_a_roster_added_later_keeps_everyone_in_their_team(course, late):
    before = course.team_of()
    roster = [
        ["Name", "Student ID", "Email"],
        *([r[NAME], f"00{n}", r[1]] for n, r in enumerate(CLASS[1:18])),
    ]
    course.do("run", "--roster", write_csv("roster.csv", roster))
    assert course.team_of().items() > before.items()
    assert course.do("run", "--roster", "roster.csv")["status"] == "unchanged"
    course.do("run", "--roster", write_csv("roster.csv", roster[:1] + roster[2:]))
    assert CLASS[1][NAME] not in course.team_of()


@both_kinds
def test_an_import_never_replaces_edited_rows(course):
    a, b, c = (team[0] for team in list(course.teams().values())[:3])
    header = ["Rule", "Students", "Value", "Note"]
    course.do("run", "--rules", write_csv("rules.csv", [header, ["apart", f"{a}; {b}"]]))
    course.rule("apart", a, c)
    course.do("run", "--rules", "rules.csv")
    assert len(course.records("Rules")) == 2
    write_csv("rules.csv", [header, ["apart", f"{b}; {c}"]])
    assert "edited by hand" in course.refused("run", "--rules", "rules.csv")


@both_kinds
def test_an_import_never_puts_another_student_under_a_note(course, late):
    header, *rows = [["Name", "Email"], *([row[NAME], row[1]] for row in CLASS[1:])]
    course.do("run", "--roster", write_csv("roster.csv", [header, *rows]))
    course.adorn("note", 3, 0, "Ask her", "Roster")
    rows.append([late[0][NAME], late[0][1]])
    course.do("run", "--roster", write_csv("roster.csv", [header, *rows]))
    assert "Roster!A4" in course.refused("run", "--roster", write_csv("roster.csv", [header, *rows[1:]]))
    assert course.values("Roster") == [header, *rows]
    assert course.adornments("Roster")["note", 3, 0] == "Ask her"


def test_every_mistake_is_reported_together_with_its_cell(course):
    name = CLASS[1][NAME]
    course.choose("Team size", "four")
    course.rule("apart", name[:-1], CLASS[2][NAME])
    course.rule("befriend", name, CLASS[2][NAME])
    message = course.refused("run")
    assert 'Settings!B2: Team size cannot be "four"' in message
    assert f'Rules!B2: "{name[:-1]}" is not exactly one student of this class. Did you mean {name}' in message
    assert 'Rules!A3: "befriend" is not a rule' in message


def test_a_conflict_names_only_the_rules_in_it(course):
    a, b, c, d, e = (row[NAME] for row in CLASS[1:6])
    for rule in (("apart", d, e), ("together", a, b), ("together", b, c), ("apart", a, c), ("apart", a, d)):
        course.rule(*rule)
    for command in ("run", "rerun"):
        message = course.refused(command)
        assert [f"Rules!B{row}" in message for row in range(2, 7)] == [False, True, True, True, False]


def test_a_rule_about_someone_who_left_does_not_stop_the_run(course):
    a, b, c = (row[NAME] for row in CLASS[1:4])
    course.rule("together", a, b, c)
    course.drop(a)
    course.do("run")
    assert course.team_of()[b] == course.team_of()[c]
    assert f"{a} is not in the class now" in course.text("Checks")


def test_run_refuses_a_changed_option_and_a_changed_setting_waits(course):
    before = course.team_of()
    assert course.do("run", "--team-size", 4, "--gpa")["moves"] == []
    assert "formbot rerun" in course.refused("run", "--team-size", 8, code=2)
    course.choose("Team size", "8")
    course.do("run")
    assert course.team_of() == before
    assert "waiting for a rerun: Team size" in course.text("Summary")
    course.do("rerun")
    assert len(course.teams()) == 2


@both_kinds
def test_undo_goes_back_several_steps_with_edits_and_settings(course):
    original, mover = course.team_of(), course.teams()["Team 1"][0]
    course.edit(mover, "Team", "Team 2")
    course.do("run")
    course.do("rerun", "--team-size", 8, "--no-gpa")
    course.do("undo")
    assert (course.team_of(), course.pinned()) == (original | {mover: "Team 2"}, {mover})
    assert (course.setting("Team size"), course.setting("Use GPA")) == ("", "yes")
    assert course.do("run")["status"] == "unchanged"
    course.do("undo")
    assert (course.team_of(), course.pinned()) == (original, set())
    assert "no earlier teams" in course.refused("undo")


def test_history_is_bounded_but_keeps_every_round(enrol, monkeypatch):
    monkeypatch.setattr("formbot.model.state.UNDO_STEPS", 3)
    course = enrol([row[:3] for row in CLASS[:13]])
    course.do("run", "--team-size", 2)
    met = pairs(course)
    course.do("rerun", "--new-round")
    for step in range(5):
        course.do("rerun", "--seed", step + 1)
    for _ in range(3):
        course.do("undo")
    course.refused("undo")
    assert course.do("rerun")["metrics"]["repeated_pairs"] == len(met & pairs(course))


@both_kinds
def test_a_newer_format_is_refused_untouched(course):
    course.set("History", 0, 1, 3)
    assert "newer formbot" in course.refused("rerun")


def test_a_new_round_clears_pins_and_avoids_old_teammates(enrol):
    course = enrol([row[:3] for row in CLASS[:17]])
    course.do("run")
    course.edit(course.teams()["Team 1"][0], "Pinned", True)
    first = pairs(course)
    course.do("rerun", "--new-round")
    assert not first & pairs(course)
    assert course.pinned() == set()
    course.do("undo")
    assert (pairs(course), len(course.pinned())) == (first, 1)
    assert "repeated_pairs" not in course.do("rerun")["metrics"]


@both_kinds
def test_teams_are_a_preview_until_the_deadline(enrol, late):
    course = enrol(CLASS[:9])
    assert course.do("run", "--deadline", "2999-01-01 17:00")["final"] is False
    assert course.values("Summary")[0][0].startswith("Preview")
    assert {row["Preview"] for row in course.records()} == {"May change"}
    assert course.do("run")["status"] == "unchanged"
    course.add(*late[:8])
    assert course.do("run")["metrics"]["teams"] == 4
    course.refused("undo")
    course.choose("Deadline", "2001-01-01")
    assert course.do("run")["final"] is True
    assert "Preview" not in course.text("Teams") and "May change" not in course.text("Teams")
    course.choose("Deadline", "2999-01-01")
    course.add(late[8])
    result = course.do("run")
    assert (result["final"], len(result["moves"])) == (True, 1)


@both_kinds
def test_the_action_cell_acts_once_and_clears_itself(course):
    before = course.team_of()
    course.choose("Team size", "8")
    course.choose("Action", "form new teams")
    course.do("run")
    assert (len(course.teams()), course.setting("Action")) == (2, "")
    assert course.do("run")["status"] == "unchanged"
    course.choose("Action", "undo")
    course.do("run")
    assert course.team_of() == before


@pytest.mark.parametrize(("enrol", "seed"), [("local", 0), ("google", 1)], indirect=["enrol"])
def test_a_term_of_random_events_loses_nothing(enrol, seed):
    rng, waiting = random.Random(seed), list(CLASS[19:])
    course = enrol(CLASS[:19])
    course.do("run", "--team-size", "3-5")
    a, b, c, d = ruled = rng.sample(sorted(course.team_of()), 4)
    course.rule("together", a, b)
    course.rule("apart", b, c, d)
    course.add_column("Note")
    course.do("run")
    notes = {}
    for step in range(10):
        free = sorted(course.team_of().keys() - ruled)
        moved, command = {}, rng.choice(["run", "run", "run", "rerun", "undo"])
        if rng.random() < 0.4:
            course.add(waiting.pop())
        if rng.random() < 0.3:
            course.drop(free.pop(rng.randrange(len(free))))
        if rng.random() < 0.5:
            notes[name := rng.choice(free)] = f"note {step}"
            course.edit(name, "Note", notes[name])
        if rng.random() < 0.3:
            course.sort(rng.choice([0, 1]), rng.random() < 0.5)
        if command == "undo":
            course.do("rerun", "--seed", 100 + step)
        elif rng.random() < 0.6:
            name = rng.choice(free)
            moved[name] = rng.choice([t for t in list(course.teams())[:4] if t != course.team_of()[name]])
            course.edit(name, "Team", moved[name])
        course.do(command, *(["--seed", step] if command == "rerun" else []))

        team_of, rows = course.team_of(), course.records()
        assert sorted(r["Name"] for r in rows if r["Team"]) == sorted(row[NAME] for row in course.rows[1:])
        assert team_of[a] == team_of[b] and len({team_of[b], team_of[c], team_of[d]}) == 3
        assert team_of.items() >= moved.items() and course.pinned() >= moved.keys()
        assert {row["Name"]: row["Note"] for row in rows if row["Note"]} == notes
    assert course.do("run")["status"] == "unchanged"


def test_a_conflict_names_everyone_in_a_long_rule():
    course, names = LocalCourse(CLASS[:17]), [row[NAME] for row in CLASS[1:11]]
    rules = write_csv("rules.csv", [["Rule", "Students"], ["together", "; ".join(names)]])
    message = course.refused("run", "--rules", rules)
    assert [name for name in names if name not in message] == []
