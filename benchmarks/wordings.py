"""How often formbot finds the use of a survey question, on a labelled set and made-up answers.

    python -m benchmarks.wordings [SET.jsonl] [--misses]

A line of a set is a question: its `survey`, its `columns`, the `shape` of its answers, its `options`, and
the `uses` that count as right. A question that formbot asks about has the use "ignore".
"""

import argparse
import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import Random

from formbot.model.classroom import Use
from formbot.model.settings import Settings
from formbot.questions.reading import read_classroom
from formbot.workbook.base import Tab

SET = Path(__file__).with_name("wordings.jsonl")
FIRST_NAMES = ("Asha", "Boris", "Chen", "Dalia", "Emeka", "Freya")
NAMES = [" ".join(name) for name in product(FIRST_NAMES, ("Varga", "Whitlock", "Yilmaz", "Zapata"))]
EMAILS = [f"{name[0]}{name.split()[1]}@example.edu".lower() for name in NAMES]
WORDS = ("perhaps", "river", "thanks", "orange", "later", "because", "window", "seven", "walked", "quietly")
OPPOSITE = {Use.WANTS: Use.AVOIDS, Use.FREE: Use.BUSY, Use.PROJECT_RANK: Use.PROJECT_RATING}
OPPOSITE |= {other: use for use, other in OPPOSITE.items()}
VERDICTS = ("right", "unused", "wrong", "reversed")


@dataclass(frozen=True)
class Labelled:
    columns: list[str]
    shape: str  # names, emails, ranking, choices, checks, times, text, or else one option in each column
    options: list[str]
    uses: list[str]


def named(question: Labelled, rng: Random) -> list[list[int]]:
    """As in real classes: few avoid anyone, more ask for someone, and half of those are asked for in turn."""
    order = rng.sample(range(len(NAMES)), len(NAMES))
    askers = order[: 6 if Use.AVOIDS in question.uses else 16]
    others = {asker: rng.choice([other for other in order if other != asker]) for asker in askers}
    if Use.WANTS in question.uses:
        others |= {askers[n]: askers[n ^ 1] for n in range(len(askers) // 2)}
    return [[others[student]] if student in others else [] for student in range(len(NAMES))]


def answers(question: Labelled) -> list[list[str]]:
    """Each student's cells."""
    rng, options, width = Random(question.columns[0]), question.options, len(question.columns)

    def cell() -> str:
        if question.shape == "text":
            return " ".join(rng.choices(WORDS, k=rng.randint(2, 9)))
        if question.shape in ("checks", "times"):
            ticked = rng.sample(options, rng.randint(1, max(1, len(options) // 2 + 1)))
            return ", ".join(option for option in options if option in ticked)
        return rng.choice(options)

    if question.shape in ("names", "emails"):
        known_as = NAMES if question.shape == "names" else EMAILS
        return [([known_as[n] for n in each] + [""] * width)[:width] for each in named(question, rng)]
    if question.shape in ("ranking", "choices"):
        return [rng.sample(options, width) for _ in NAMES]
    return [[cell() for _ in range(width)] for _ in NAMES]


def uses_found(survey: list[Labelled]) -> list[Use]:
    """For each question, the use that most of its columns get."""
    rows = [["Name", "Email"], *([name, email] for name, email in zip(NAMES, EMAILS, strict=True))]
    for question in survey:
        for row, cells in zip(rows, [question.columns, *answers(question)], strict=True):
            row += cells
    columns = iter(read_classroom(Tab("Responses", rows), Settings()).questions[2:])
    return [Counter(next(columns).use for _ in each.columns).most_common(1)[0][0] for each in survey]


def verdict(use: Use, right: list[str]) -> str:
    if use in right:
        return "right"
    return "unused" if use is Use.IGNORE else "reversed" if OPPOSITE.get(use) in right else "wrong"


def score(path: Path) -> list[tuple[str, Use, Labelled]]:
    surveys = defaultdict(list)
    for line in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        surveys[line["survey"]].append(
            Labelled(line["columns"], line["shape"], line["options"], line["uses"])
        )
    found = (pair for survey in surveys.values() for pair in zip(uses_found(survey), survey, strict=True))
    return [(verdict(use, question.uses), use, question) for use, question in found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("set", nargs="?", type=Path, default=SET)
    parser.add_argument("--misses", action="store_true", help="list the questions that are not right")
    arguments = parser.parse_args()
    scored = score(arguments.set)
    for result, use, question in scored:
        if arguments.misses and result != "right":
            print(f"{result}: {use}, not {' or '.join(question.uses)}: {question.columns[0]}")
    counts = Counter(result for result, _, _ in scored)
    print(f"Of {len(scored)} questions:", ", ".join(f"{counts[each]} {each}" for each in VERDICTS))


if __name__ == "__main__":
    main()
