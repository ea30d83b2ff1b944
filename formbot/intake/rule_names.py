"""Match the names in Rules to students."""

from collections.abc import Iterable, Sequence

from formbot.errors import Finding, Severity, mistake
from formbot.intake.classroom import Student
from formbot.intake.names import Directory
from formbot.intake.rules import Rule, RuleRow
from formbot.intake.table import fold


def match_rules(
    rows: Sequence[RuleRow], students: Sequence[Student], gone: Iterable[Student], projects: Sequence[str]
) -> tuple[list[Rule], list[Finding], list[Finding]]:
    """The rules, notes on them, and mistakes. A rule that names someone `gone` still binds the others."""
    rows = [row for row in rows if row.kind in ("together", "apart", "pin") or row.value]
    if not rows:
        return [], [], []
    present, former = Directory(students), Directory(list(gone))
    by_fold = {fold(project): project for project in projects}
    rules, notes, mistakes = [], [], []
    for row in rows:
        if row.value and row.kind != "pin":
            problem = f'The rule "{row.kind}" takes no Value, and has "{row.value}".'
            if present.find(row.value).exact:
                mistakes.append(mistake(row.place, problem, "List them in Students, after a semicolon."))
            else:
                notes.append(
                    Finding(row.place, problem, "Only a pin chooses the team.", "Ignored the Value.")
                )
        if row.kind not in ("together", "apart", "pin"):
            continue
        found: list[int] = []
        for name in row.names:
            match = present.find(name)
            if match.exact and match.index in found:
                mistakes.append(mistake(row.place, f'"{name}" is in this rule twice.', "Correct the name."))
            elif match.exact and match.index is not None:
                found.append(match.index)
            elif former.find(name).exact:
                done = "The rule was applied to the others in it."
                notes.append(Finding(row.place, f"{name} is not in the class now.", "", done, Severity.NOTE))
            else:
                likely = match.candidates if match.index is None else (match.index,)
                mistakes.append(_unmatched(row.place, name, [students[index] for index in likely[:4]]))
        if row.kind == "pin" and found:
            project = by_fold.get(fold(row.value), "")
            rules.append(Rule("pin", tuple(found), row.place, "" if project else row.value, project))
        elif len(found) > 1:
            rules.append(Rule("apart" if row.kind == "apart" else "together", tuple(found), row.place))
    return rules, notes, mistakes


def _unmatched(place: str, name: str, likely: Sequence[Student]) -> Finding:
    options = " or ".join(s.label if s.shown == s.label else f"{s.shown} ({s.label})" for s in likely)
    remedy = "Write the name, email or ID as it stands in Teams."
    problem = f'"{name}" is not exactly one student of this class.'
    return mistake(place, problem, f"Did you mean {options}? {remedy}" if likely else remedy)
