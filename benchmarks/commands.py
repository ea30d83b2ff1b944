"""Time whole commands, as multiples of T: the time that importing the usual libraries takes."""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

from formbot.survey.demo import simulate

REPEATS = 3
SEED = 2027
TARGETS = {32: 2, 200: 3, 1_000: 4.5, 5_000: 7, 10_000: 14}
DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri")
FORMBOT = (sys.executable, "-m", "formbot")
IMPORTS = "import pandas, scipy.optimize, sklearn.cluster"
API = "import formbot, pandas; formbot.form_teams(pandas.read_csv('class.csv', dtype=str))"


def measure(*command, env=None):
    """Seconds, and peak memory in MB where the system reports it."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=env)
    if hasattr(os, "wait4"):
        _, status, usage = os.wait4(process.pid, 0)
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    else:
        status, megabytes = process.wait(), float("nan")
    assert status == 0, command
    return time.perf_counter() - start, megabytes


def unit_time():
    return min(measure(sys.executable, "-c", IMPORTS)[0] for _ in range(REPEATS + 1))


def save(name, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return name


def gradebook(students, seed):
    rng = random.Random(seed)
    yield ["Student ID", *(f"Quiz {n}" for n in range(1, 9)), "Result"]
    for number in range(students):
        ability = rng.gauss(0, 1)
        marks = [min(10, max(0, round(6.5 + 1.5 * ability + rng.gauss(0, 2)))) for _ in range(8)]
        handed_in = [mark if rng.random() > 0.05 else "" for mark in marks]
        yield [f"s{seed}-{number}", *handed_in, "Pass" if ability + rng.gauss(0, 0.7) > -0.6 else "Fail"]


def local(students):
    rows = simulate(students, SEED)
    late = max(1, students // 100)
    yield "`run`", TARGETS[students], measure(*FORMBOT, "run", save("class.csv", rows))
    yield "`run`, nothing new", 1.5 if students == 200 else None, measure(*FORMBOT, "run")
    if students in (200, 10_000):
        yield "`check`", None, measure(*FORMBOT, "check")
        save("class.csv", rows[: -2 * late])
        yield "`rerun`", None, measure(*FORMBOT, "rerun")
        save("class.csv", [rows[0], *rows[1 + late :]])
        yield "`run`, 2% join and 1% leave", None, measure(*FORMBOT, "run")
        yield "`undo`", None, measure(*FORMBOT, "undo")
        yield "`publish`", None, measure(*FORMBOT, "publish", "--to", "students.xlsx")
        yield "`form_teams` from Python", None, measure(sys.executable, "-c", API)


def google(students):
    """Against the tests' fake, whose own work is counted too."""
    from tests.fake_google.fixtures import served

    with served(Path.cwd()) as fake:
        book = fake.create(simulate(students, SEED))
        figures = measure(*FORMBOT, "run", book.url, env=fake.env)
        size = len(fake.writes[0].body) / 2**20
        yield f"`run` on Google ({len(fake.log)} requests, a {size:.1f} MB write)", None, figures
        yield "`run` on Google, nothing new", None, measure(*FORMBOT, "run", env=fake.env)


def desk(students):
    rows = simulate(students, SEED)
    formed = subprocess.check_output([*FORMBOT, "run", save("class.csv", rows), "--json"])
    one, *_, other = (student["id"] for student in json.loads(formed)["students"])
    target = 1.5 if students == 1_000 else None
    yield "`why`", target, measure(*FORMBOT, "why", one)
    yield "`swap --dry-run`", target, measure(*FORMBOT, "swap", one, other, "--dry-run")
    yield "`swap`", None, measure(*FORMBOT, "swap", one, other)
    yield "`dissolve`", None, measure(*FORMBOT, "dissolve", "2")
    times = (f"{day} {hour}:{minute}" for day in DAYS for hour in range(13, 21) for minute in ("00", "30"))
    slots = (
        [time, f"Tutor {(n + turn) % 20}", students // 250 + 1]
        for n, time in enumerate(times)
        for turn in (0, 7)
    )
    save("slots.csv", [["Slot", "Staff", "Teams"], *slots])
    yield "`run`, giving out 160 slots", None, measure(*FORMBOT, "run", "--slots", "slots.csv")
    yield "`notify`, as drafts", 5 if students == 10_000 else None, measure(*FORMBOT, "notify")
    save("few.csv", rows[: students // 10])
    save("roster.csv", [["Name", "Email"], *([row[2], row[1]] for row in rows[1:])])
    yield (
        "`remind` 90%, as drafts",
        5 if students == 10_000 else None,
        measure(*FORMBOT, "remind", "few.csv", "--roster", "roster.csv"),
    )


def capstone(students):
    rows = simulate(students, SEED, projects=[f"Study {n}" for n in range(1, 51)])
    yield "`run`, 50 projects", 10, measure(*FORMBOT, "run", save("class.csv", rows))


def risk(students):
    now = save("now.csv", [row[:-1] for row in gradebook(students, 1)])
    past = save("past.csv", gradebook(students, 2))
    yield "`risk`", 3, measure(*FORMBOT, "risk", now, "--train", past, "--outcome", "Result")


def main():
    usage = min(measure(*FORMBOT, "--help") for _ in range(REPEATS))
    cases = [
        *((local, size) for size in TARGETS),
        (desk, 1_000),
        (desk, 10_000),
        (capstone, 1_000),
        (risk, 1_000),
        (google, 200),
        (google, 10_000),
    ]
    units, rows = [], []
    for case, students in cases:
        units.append(unit_time())  # a slow moment, taken for T, would flatter every row
        runs = []
        for _ in range(REPEATS if students <= 200 or (case is local and students <= 5_000) else 1):
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                runs.append(list(case(students)))
        rows += [(students, *min(repeats, key=lambda row: row[2])) for repeats in zip(*runs, strict=True)]
    unit = min(units)
    print(f"T = {unit:.2f} s\n\n| Work | Students | Time | Target | Peak memory |\n|---|--:|--:|--:|--:|")
    print(f"| `--help` | | {usage[0] / unit:.2f} T | 0.3 T | {usage[1]:,.0f} MB |")
    for students, work, target, (seconds, memory) in rows:
        goal = f"{target} T" if target else ""
        print(f"| {work} | {students:,} | {seconds / unit:.1f} T | {goal} | {memory:,.0f} MB |")


if __name__ == "__main__":
    main()
