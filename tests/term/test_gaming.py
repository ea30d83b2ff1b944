"""No student picks a team at others' cost without the instructor hearing of it."""

from tests.course import LocalCourse

DAYS = ["Mon 9-11", "Tue 9-11", "Wed 9-11", "Thu 9-11", "Fri 9-11", "Sat 9-11"]
NAMES = [
    f"{first} {last}"
    for last in ("Yoon", "Moss", "Boyd", "Cruz", "Aho", "Dahl")
    for first in ("Ida", "Jon", "Kit", "Lev")
]


def run(**answers):
    """Each student's free times and whom they avoid, by first and last name joined."""
    rows = [[name, *answers.get(name.replace(" ", ""), (DAYS[:5], []))] for name in NAMES]
    header = ["Name", "When are you free?", "Who would you prefer not to work with?"]
    course = LocalCourse(
        [header, *([name, ", ".join(free), ", ".join(avoids)] for name, free, avoids in rows)]
    )
    return course, course.do("run")


def test_avoiding_most_of_the_class_costs_nobody_a_time_to_meet():
    # Her three friends could meet her, and never each other.
    friends = {"JonDahl": (DAYS[:1], []), "KitDahl": (DAYS[1:2], []), "LevDahl": (DAYS[2:3], [])}
    course, result = run(IdaYoon=(DAYS[:5], NAMES[1:21]), **friends)
    assert (result["metrics"]["teams_that_can_meet"], result["metrics"]["avoid_requests_broken"]) == (6, 0)
    team_of = course.team_of()
    assert team_of["Ida Yoon"] not in [team_of[name] for name in NAMES[1:6]]
    assert result["metrics"]["further_avoids_broken"] == 2
    assert "Ida Yoon asked to avoid 20 classmates. | Counted the first 5 in full" in course.text("Checks")


def test_a_handful_of_avoid_requests_needs_no_look():
    _, result = run(IdaYoon=(DAYS[:5], NAMES[1:6]))
    assert (result["checks"], result["metrics"]["avoid_requests_broken"]) == ([], 0)


def test_friends_who_tick_only_one_rare_time_are_flagged():
    def flags(day):
        _, result = run(**dict.fromkeys(("IdaMoss", "JonCruz", "LevAho"), ([day], [])))
        return [check["problem"] for check in result["checks"] if "rare time" in check["problem"]]

    (flag,) = flags(DAYS[5])
    assert all(name in flag for name in ("Ida Moss", "Jon Cruz", "Lev Aho"))
    assert flags(DAYS[0]) == []
