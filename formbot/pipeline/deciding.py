"""Decide the teams: form them afresh, keep them, or bring back earlier ones."""

from dataclasses import dataclass, field, replace

from formbot.errors import Finding, FormbotError, Severity
from formbot.intake.catalogue import Catalogue
from formbot.intake.rules import Rule
from formbot.pipeline.inputs import Inputs
from formbot.pipeline.situation import Situation
from formbot.teams.brief import Assignment, Brief
from formbot.term import binding, changes
from formbot.term.edits import Edits, rebuild, take_edits
from formbot.term.state import State, Version
from formbot.words import listed


@dataclass(frozen=True, eq=False)
class Decision:
    brief: Brief
    assignment: Assignment
    version: Version
    state: State
    findings: list[Finding] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    moves: list[list[str]] = field(default_factory=list)


def form_teams(brief: Brief, catalogue: Catalogue | None) -> Assignment:
    # The solvers take half a second to import, which a run with nothing new should not pay.
    if catalogue:
        from formbot.projects import allocating

        return allocating.form(brief, catalogue)
    if brief.settings.model == "kropko":
        remedy = "Choose another model, or mark the project questions in Questions."
        raise FormbotError(
            "The kropko model needs project ratings, and this form has none.", remedy, "Settings"
        )
    if brief.settings.model != "formbot":
        from formbot.analysis.adopting import grouping
        from formbot.teams.keeping import adopt

        return adopt(brief, grouping(brief))
    from formbot.teams.forming import form

    return form(brief)


def read_edits(situation: Situation, inputs: Inputs) -> Edits | None:
    """The teams as the instructor has left them, if there are any."""
    state, students = inputs.state, inputs.classroom.students
    written = state.current or rebuild(inputs.rows, situation.shaping())
    return take_edits(inputs.rows, written, state, students, inputs.projects) if written else None


def afresh(situation: Situation, inputs: Inputs, edits: Edits | None) -> Decision:
    state, students = inputs.state, inputs.classroom.students
    old = edits.version if edits else Version([], {})
    rounds = state.rounds
    pins = binding.hand_pins(old, students, inputs.rows, afresh=True)
    if situation.command == "new round":
        rounds, pins = [*rounds, old.team_of], []
    rules = [*binding.name_teams(inputs.rules, old), *pins]
    brief = _brief(inputs, rules, rounds, old)
    assignment = form_teams(brief, inputs.catalogue)
    blank = Version(
        [],
        {},
        settings=situation.shaping(),
        questions=situation.question_choices,
        pinned=old.pinned if pins else [],
        renamed=old.renamed,
        rounds=len(rounds),
        formed_for=len(students),
        proven=assignment.proven,
    )
    version = changes.with_assignment(blank, assignment, students)
    same = all(version.team_name(key) == old.team_name(key) for key in version.team_of | old.team_of)
    notices = []
    if same and situation.command == "rerun" and version.settings == old.settings:
        notices.append("These are the same teams as before. To draw again, change the seed.")
    elif edits and (state.final or situation.command == "new round"):
        state = state.remembering(_as_left(inputs, edits))
    final = situation.may_be_final
    state = replace(state, rounds=rounds, final=final, waiting=state.waiting and not final)
    return Decision(brief, assignment, version, state, [*(edits.findings if edits else ())], notices)


def keep(inputs: Inputs, edits: Edits) -> Decision:
    written = inputs.state.current or edits.version
    decision = _repair(inputs, written, edits)
    state = decision.state
    # Taking in a newcomer or a leaver cannot be undone, so alone it is not a step.
    reshuffled = any(why == changes.MOVED for *_, why in decision.moves)
    if state.final and edits.version != written:
        state = state.remembering(written)
    if state.final and reshuffled:
        state = state.remembering(_as_left(inputs, edits))
    return replace(decision, state=replace(state, final=True, waiting=False))


def unchanged(inputs: Inputs, version: Version) -> Decision:
    team_of = changes.as_array(version.team_of, inputs.classroom.students)
    brief = _brief(inputs, [], inputs.state.rounds, version)
    broken = binding.excuse(binding.name_teams(inputs.rules, version), version, inputs.classroom.students, ())
    return Decision(
        brief,
        Assignment(tuple(version.teams), team_of, version.proven),
        version,
        inputs.state,
        broken.findings,
    )


def undo(inputs: Inputs, edits: Edits | None) -> Decision:
    *earlier, restored = inputs.state.earlier
    state = replace(
        inputs.state,
        earlier=earlier,
        rounds=inputs.state.rounds[: restored.rounds],
        final=True,
        waiting=False,
    )
    restored = replace(restored, moves=[])
    decision = _repair(replace(inputs, state=state), restored, Edits(restored))
    shown = {student.key: student.shown for student in inputs.classroom.students}
    if edits and (lost := [f"{shown[k]} to {edits.version.team_name(k)}" for k in edits.moved if k in shown]):
        problem = f"Since the last run you had moved {listed(lost, 100)}."
        done = "Set that aside with the teams that were undone."
        decision.findings.append(
            Finding("Teams", problem, "Make the moves again if you want them.", done, Severity.FIX)
        )
    return decision


def _as_left(inputs: Inputs, edits: Edits) -> Version:
    """The edited teams, for undo: with the rules that the edits broke already excused."""
    names = {team.name for team in edits.version.teams}
    rules = [r for r in binding.name_teams(inputs.rules, edits.version) if not r.team or r.team in names]
    excused = binding.excuse(rules, edits.version, inputs.classroom.students, edits.moved).excused
    return replace(edits.version, excused=excused, proven=edits.version.proven and not edits.moved)


def _repair(inputs: Inputs, written: Version, edits: Edits) -> Decision:
    """The fewest moves that take in the class and the rules as they are now."""
    students, edited = inputs.classroom.students, edits.version
    start = changes.follow_sections(edited, students, inputs.state.people, edits.moved)
    bound = binding.excuse(binding.name_teams(inputs.rules, start), start, students, edits.moved)
    rules = [*bound.rules, *binding.hand_pins(start, students, inputs.rows, afresh=False)]
    brief = _brief(inputs, rules, inputs.state.rounds, start)
    current = Assignment(tuple(start.teams), changes.as_array(start.team_of, students))
    if inputs.catalogue and any(team.project for team in start.teams):
        from formbot.projects import allocating

        assignment = allocating.keep(brief, inputs.catalogue, current, changes.sizes(edited))
    else:
        from formbot.teams import keeping

        assignment = keeping.keep(brief, current, changes.sizes(edited))
    version = changes.with_assignment(start, assignment, students)
    moves = changes.moves(written, edited, version)
    # Any new answer may have put the proof out of date.
    version = replace(version, excused=bound.excused, moves=moves or version.moves, proven=False)
    findings = [*edits.findings, *bound.findings]
    return Decision(brief, replace(assignment, proven=False), version, inputs.state, findings, moves=moves)


def _brief(inputs: Inputs, rules: list[Rule], rounds: list[dict[str, int]], version: Version) -> Brief:
    past = tuple(changes.as_array(team_of, inputs.classroom.students) for team_of in rounds)
    return Brief(inputs.classroom, inputs.settings, tuple(rules), past, binding.team_names(version.renamed))
