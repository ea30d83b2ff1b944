"""Decide: form the teams afresh, keep them, or bring back earlier ones."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from formbot.model.errors import Finding, Severity
from formbot.model.problem import Problem
from formbot.model.rules import Rule
from formbot.model.state import Move, State, Version
from formbot.model.teams import Assignment
from formbot.model.words import listed
from formbot.term.context import RunContext
from formbot.term.edits import Edits, rebuild, take_edits
from formbot.term.methods import Method, method_for
from formbot.term.moves import (
    as_array,
    follow_sections,
    moves_between,
    named_as,
    team_sizes_of,
    with_assignment,
    with_newcomers,
)
from formbot.term.pins import excuse, hand_pins, name_teams, within_sections
from formbot.term.reading import Inputs


@dataclass(frozen=True, eq=False)
class Decision:
    method: Method
    problem: Problem
    assignment: Assignment
    version: Version
    state: State
    findings: list[Finding] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)


def read_edits(context: RunContext, inputs: Inputs) -> Edits | None:
    """The teams as the instructor has left them, if there are any."""
    state, students = inputs.state, inputs.classroom.students
    written = state.current or rebuild(inputs.rows, context.shaping())
    return take_edits(inputs.rows, written, state, students, inputs.projects) if written else None


def afresh(context: RunContext, inputs: Inputs, edits: Edits | None) -> Decision:
    state, students = inputs.state, inputs.classroom.students
    old = edits.version if edits else Version([], {})
    rounds = state.rounds
    pins = hand_pins(old, students, inputs.rows, afresh=True)
    if context.command == "new round":
        rounds, pins = [*rounds, old], []
    problem = _problem(inputs, _rules(inputs, old), rounds, old)
    if any(pin.team for pin in pins) and any(team.section for team in old.teams):
        from formbot.solver.planning import plan

        new = [team for section in plan(problem).sections for team in section.teams]
        pins = within_sections(pins, old.teams, new)
    problem = replace(problem, rules=(*problem.rules, *pins), criteria=context.request.criteria)
    method = method_for(inputs.catalogue)
    assignment = method.form(problem)
    blank = Version(
        [],
        {},
        settings=context.shaping(),
        questions=context.question_choices,
        pinned=old.pinned if pins else [],
        renamed=old.renamed,
        rounds=len(rounds),
        formed_for=len(students),
        proven=assignment.proven,
        optimal=bool(assignment.optimal),
    )
    version = with_assignment(blank, assignment, students)
    same = all(version.team_name(key) == old.team_name(key) for key in version.team_of | old.team_of)
    notices = []
    if same and context.command == "rerun" and version.settings == old.settings:
        # Another seed would only find the proven best again.
        other = "choose one in Alternatives" if assignment.proven else "change the seed"
        notices.append(f"These are the same teams as before. For different ones, {other}.")
    elif edits and (state.final or context.command == "new round"):
        state = state.remembering(_as_left(inputs, edits))
    final = context.may_be_final
    state = replace(state, rounds=rounds, final=final, waiting=state.waiting and not final)
    return Decision(
        method, problem, assignment, version, state, [*(edits.findings if edits else ())], notices
    )


def keep(inputs: Inputs, edits: Edits) -> Decision:
    written = inputs.state.current or edits.version
    decision = _repair(inputs, written, edits, team_sizes_of(edits.version))
    state = decision.state
    # Taking in a newcomer or a leaver cannot be undone, so alone it is not a step.
    reshuffled = any(move.why == "moved" for move in decision.moves)
    if state.final and edits.version != written:
        state = state.remembering(written)
    if state.final and reshuffled:
        state = state.remembering(_as_left(inputs, edits))
    return replace(decision, state=replace(state, final=True, waiting=False))


def unchanged(inputs: Inputs, version: Version) -> Decision:
    team_of = as_array(version.team_of, inputs.classroom.students)
    problem = _problem(inputs, [], inputs.state.rounds, version)
    broken = excuse(_rules(inputs, version), version, inputs.classroom.students, ())
    assignment = Assignment(tuple(version.teams), team_of, version.proven, optimal=version.optimal)
    method = method_for(inputs.catalogue, version)
    return Decision(method, problem, assignment, version, inputs.state, broken.findings)


def undo(inputs: Inputs, edits: Edits | None) -> Decision:
    *earlier, restored = inputs.state.earlier
    state = replace(
        inputs.state,
        earlier=earlier,
        rounds=inputs.state.rounds[: restored.rounds],
        final=True,
        waiting=False,
    )
    written = inputs.state.current or restored
    current = named_as(written, restored)
    start = with_newcomers(restored, current)
    decision = _repair(replace(inputs, state=state), restored, Edits(start), team_sizes_of(restored))
    moves = moves_between(current, current, decision.version)
    if edits and (lost := list(_unsaved(inputs, written, edits))):
        problem = f"Since the last run you had {listed(lost, 100)}."
        done = "Set that aside with the teams that were undone."
        decision.findings.append(Finding("Teams", problem, "Do it again if you want it.", done, Severity.FIX))
    return replace(decision, version=replace(decision.version, moves=moves), moves=moves)


def _unsaved(inputs: Inputs, written: Version, edits: Edits) -> Iterator[str]:
    edited = edits.version
    for old, new in zip(written.teams, edited.teams, strict=False):
        if old.name != new.name:
            yield f"renamed {old.name} to {new.name}"
    ticked = set(edited.pinned) - set(written.pinned)
    for student in inputs.classroom.students:
        if student.key in edits.moved or student.key in ticked:
            verb = "moved" if student.key in edits.moved else "pinned"
            yield f"{verb} {student.shown} to {edited.team_name(student.key)}"


def _rules(inputs: Inputs, version: Version) -> list[Rule]:
    return name_teams(inputs.rules, version, inputs.state.given_names)


def _as_left(inputs: Inputs, edits: Edits) -> Version:
    """The edited teams, for undo: with the rules that the edits broke already excused."""
    version = edits.version
    excused = excuse(_rules(inputs, version), version, inputs.classroom.students, edits.moved).excused
    return replace(version, excused=excused, proven=version.proven and not edits.moved)


def _repair(inputs: Inputs, written: Version, edits: Edits, settled: list[int]) -> Decision:
    """The fewest moves that take in the class and the rules as they are now."""
    students, edited = inputs.classroom.students, edits.version
    start = follow_sections(edited, students, inputs.state.people, edits.moved)
    bound = excuse(_rules(inputs, start), start, students, edits.moved)
    rules = [*bound.rules, *hand_pins(start, students, inputs.rows, afresh=False)]
    problem = _problem(inputs, rules, inputs.state.rounds, start)
    current = Assignment(tuple(start.teams), as_array(start.team_of, students))
    method = method_for(inputs.catalogue, start)
    assignment = method.repair(problem, current, settled)
    version = with_assignment(start, assignment, students)
    moves = moves_between(written, edited, version)
    # Any new answer may have put the proof out of date.
    version = replace(
        version, excused=bound.excused, moves=moves or version.moves, proven=False, optimal=False
    )
    findings = [*edits.findings, *bound.findings]
    return Decision(method, problem, assignment, version, inputs.state, findings, moves=moves)


def _problem(inputs: Inputs, rules: list[Rule], rounds: list[Version], version: Version) -> Problem:
    past = tuple(as_array(each.team_of, inputs.classroom.students) for each in rounds)
    return Problem(inputs.classroom, inputs.settings, tuple(rules), past, tuple(version.renamed.items()))
