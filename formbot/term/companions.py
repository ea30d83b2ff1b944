"""Keep each local class with its own companion workbook."""

from contextlib import suppress
from pathlib import Path

from formbot.model.errors import FormbotError
from formbot.tabs.history import read_history
from formbot.tabs.listing import OWNERS
from formbot.term.reading import Inputs
from formbot.term.recognition import recognise
from formbot.workbook.local import LocalWorkbook


def check_companion(out: Path, inputs: Inputs, *, named: bool) -> None:
    """Refuse to mix two classes in one workbook or, unless it was `named`, to give one class two."""
    if inputs.is_other_class:
        unused = next(p for n in range(2, 10_000) if not (p := out.with_stem(f"{out.stem}-{n}")).exists())
        raise FormbotError(
            f"{out} holds the teams of mostly other students.",
            f'To give this class a workbook of its own, add --out "{unused}".',
        )
    if named or out.exists():
        return
    students = inputs.classroom.students
    for neighbour in sorted(out.parent.glob("[!~.]*-teams.xlsx")):
        if 2 * _in_common(neighbour, inputs) > len(students):
            raise FormbotError(
                f"{neighbour} already holds teams for most of these students.",
                f'To carry on with them, add --out "{neighbour}". To start apart, add --out "{out}".',
            )


def _in_common(path: Path, inputs: Inputs) -> int:
    with suppress(FormbotError):  # a file that only has such a name
        state = read_history(LocalWorkbook(None, path).read(OWNERS))
        placed = state.current.team_of if state.current else {}
        return sum(key in placed for key in recognise(inputs.classroom.students, state).values())
    return 0
