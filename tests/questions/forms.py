"""Fills the made-up forms in forms.txt with seeded answers."""

import random
import re
from itertools import product
from pathlib import Path

from formbot.workbook.base import Tab
from tests.questions.helpers import NAMES

_, *_BLOCKS = Path(__file__).with_name("forms.txt").read_text(encoding="utf-8").split("\n== ")
FORMS = {title: lines for title, *lines in (block.strip().splitlines() for block in _BLOCKS)}
_PEOPLE = list(product(*zip(*(name.split() for name in NAMES), strict=True)))
_WORDS = [
    "really",
    "labs",
    "bus",
    "thanks",
    "summer",
    "enjoyed",
    "shifts",
    "because",
    "robots",
    "new",
    "town",
]


def fill(title, students=36, seed=0, separator=", "):
    """The form's response tab, and for each column the uses that count as right."""
    people = random.Random(seed).sample(_PEOPLE, students)
    columns, labels = [], []
    for line in FORMS[title]:
        uses, question, answers = line.split(" | ")
        headers = _headers(question)
        rng = random.Random(f"{seed} {line}")
        rows = [_answers(answers, len(headers), n, people, rng, separator) for n in range(students)]
        columns += zip(headers, *rows, strict=True)
        labels += [uses.split(" or ")] * len(headers)
    return Tab("Responses", [list(row) for row in zip(*columns, strict=True)]), labels


def _headers(question):
    if not (found := re.search(r"\[(.*)\]$|\{(.*)\}", question)):
        return [question]
    rows = [f"[{row}]" for row in found[1].split(" / ")] if found[1] else found[2].split(" / ")
    return [question.replace(found[0], row) for row in rows]


def _answers(kind, count, n, people, rng, separator):
    if kind == "ranks":
        return [str(rank) for rank in rng.sample(range(1, count + 1), count)]
    first, last = people[n]
    others = [" ".join(person) for person in people if person != people[n]]
    options = kind.removeprefix("+ ").split(" / ")

    def answer():
        if kind.startswith("+ "):
            return separator.join(option for option in options if rng.random() < 0.5)
        return {
            "@time": f"9/{10 + n // 12}/2026 {8 + n % 12}:{n % 60:02}:00",
            "@name": f"{first} {last}",
            "@first": first,
            "@last": last,
            "@email": f"{first[0]}{last}{n}@example.edu".lower(),
            "@id": str(900412000 + 37 * n),
            "@handle": f"{last.lower()}-dev{n}",
            "@other": rng.choice([rng.choice(others), ""]),
            "@others": rng.choice([separator.join(rng.sample(others, 2)), rng.choice(others), "", "", "-"]),
            "@text": rng.choice([" ".join(rng.sample(_WORDS, 7)), ""]),
        }.get(kind, rng.choice(options))

    return [answer() for _ in range(count)]
