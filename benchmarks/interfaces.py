"""Time a term's work through the terminal, the Python API and the service, against the tests' fake Google."""

import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

from benchmarks.commands import FORMBOT, SEED, measure, unit_time
from formbot.survey.demo import simulate
from formbot.survey.peer_demo import simulate_ratings, teams_in
from tests.course import GoogleCourse
from tests.fake_google.fixtures import served

SIZES = (200, 10_000)
ACTIONS = {"rerun": "form new teams", "undo": "undo", "publish": "publish", "dissolve": "dissolve a team"}


def terminal(course, command, *subjects):
    source = ("--source", course.source) if subjects else (course.source,)
    return (*FORMBOT, command, *subjects, *source)


def api(course, command, *subjects):
    call = "import formbot, sys; formbot.run(*sys.argv[1:])"
    return (sys.executable, "-c", call, course.source, command, *subjects)


def service(course, command, *subjects):
    """None for what the service has no Action for, or does at a mail server's pace."""
    if command in ("why", "notify"):
        return None
    if command == "swap":
        teams = {row["ID"]: row["Team"] for row in course.records()}
        for one, other in (subjects, subjects[::-1]):
            course.edit(one, "Team", teams[other])
    elif command in ACTIONS:
        course.choose("Action for", "".join(subjects))
        course.choose("Action", ACTIONS[command])
    destination = [course.setting("Publish to")] if command == "publish" else []
    return (*FORMBOT, "serve", "--once", course.source, *destination)


def term(fake, students):
    """The class, and each step as its title and its command. What the instructor does comes between."""
    header, *rows = simulate(students, SEED)
    late = students // 50
    course = GoogleCourse(fake, [header, *rows[late:]])
    yield course, "A new class", "run"
    yield course, "Nothing new", "run"
    yield course, "`rerun`", "rerun"
    course.add(*rows[:late])
    yield course, "2% join", "run"
    one, *_, other = (row["ID"] for row in course.records())
    yield course, "`why`", "why", one
    yield course, "`swap`", "swap", one, other
    yield course, "`undo`", "undo"
    yield course, "`dissolve`", "dissolve", "2"
    course.choose("Publish to", fake.create([]).url)
    yield course, "`publish`", "publish"
    yield course, "`notify`, as drafts", "notify"
    course.add_tab("Form Responses 2", simulate_ratings(teams_in(course.records())).rows)
    yield course, "`evaluate`", "evaluate"


def own_seconds(command, fake):
    """Less the work of the fake, which runs in this process while the command waits for it."""
    start = time.process_time()
    return measure(*command, env=fake.env)[0] - (time.process_time() - start)


def main():
    units, table = [], {}
    for students in SIZES:
        for interface in (terminal, api, service):
            units.append(unit_time())
            with tempfile.TemporaryDirectory() as folder, chdir(folder), served(Path.cwd()) as fake:
                for course, title, *words in term(fake, students):
                    command = interface(course, *words)
                    table.setdefault(title, []).append(command and own_seconds(command, fake))
    unit = min(units)
    columns = [f"{name}, {size:,}" for size in SIZES for name in ("Terminal", "API", "Service")]
    print(f"T = {unit:.2f} s\n\n| Work | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for title, times in table.items():
        cells = (f"{seconds / unit:.1f}" if seconds else "" for seconds in times)
        print(f"| {title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
