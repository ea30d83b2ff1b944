"""The Metrics tab: the teams in use beside random teams, the alternatives and the paper's models."""

from collections.abc import Callable, Mapping, Sequence
from math import isfinite

from formbot.comparison import features
from formbot.comparison.alternatives import Choice, caveats, choices
from formbot.comparison.scores import Score, by_chance, distances_within, graded, pairs_kept, score
from formbot.criteria.facts import describe
from formbot.model.comparisons import SAMPLE, WITH_GPA, WITHOUT_GPA, Comparisons, GpaTrial
from formbot.model.problem import Problem
from formbot.model.teams import UNPLACED, Assignment
from formbot.model.words import counted, listed
from formbot.tabs.layout import HINT, LEAD, TITLE, WARN, Report, filled, number
from formbot.tabs.paper import add_paper
from formbot.tabs.scorecard import IN_USE, RANDOM, Measure, explain, plain_measures, scorecard, wide
from formbot.workbook.page import Cell, Page, Value

GOALS = ("can_meet", "avoided", "repeats", "isolated", "skilled")


def metrics_page(
    problem: Problem,
    assignment: Assignment,
    comparisons: Comparisons,
    lead: Callable[[Report], None] | None = None,
) -> Page:
    report = Report("Metrics", [200, *[90] * 12])
    report.say("How these teams compare", TITLE)
    if lead:
        lead(report)
        report.heading("How well the teams fit together")
    if (assignment.team_of == UNPLACED).all():
        report.say("Nobody is in a team yet, so there is nothing to compare.", LEAD)
        return report.done()

    others = choices(problem, assignment, comparisons)
    scores = {
        IN_USE: score(problem, assignment.team_of),
        RANDOM: by_chance(problem, assignment),
        **{choice.title: score(problem, choice.team_of) for choice in others},
    }
    measures = plain_measures(problem, scores[IN_USE])
    for sentence in _verdict(scores, measures):
        report.say(sentence, LEAD)
    for caveat in caveats(problem, comparisons):
        report.say(caveat, HINT)
    if measures:
        _add_side_by_side(report, scores, list(measures.values()))
    if others:
        _add_commands(report, others, assignment)
    if problem.settings.gpa:
        _add_gpa(report, problem, comparisons.trials, scores)
    add_paper(report, problem, assignment, comparisons, measures, scores)
    _add_each_team(report, problem, assignment)
    return report.done()


def _verdict(scores: Mapping[str, Score], measures: Mapping[str, Measure]) -> list[str]:
    if not measures:
        return ["The answers say nothing of availability, skills, habits or requests to compare teams on."]
    in_use, chance = scores[IN_USE], scores[RANDOM]
    won = [each for each in measures.values() if each.merit(in_use) > each.merit(chance)]
    lost = [each.title for each in measures.values() if each.merit(in_use) < each.merit(chance)]
    words = f"The teams in use beat random teams on {len(won)} of {counted(len(measures), 'measure')}"
    if won:
        words += f" ({won[0].title}: {won[0].shown(in_use)} against {won[0].shown(chance)})"
    elif not lost:
        words = "The teams in use score the same as random teams"
    sentences = [f"{words}, and fall behind on {listed(lost)}." if lost else f"{words}."]

    # An alternative that gives up a goal is no bargain, whatever else it gains.
    goals = [measures[field] for field in GOALS if field in measures]
    rivals = {
        title: rival
        for title, rival in scores.items()
        if title not in (IN_USE, RANDOM) and all(goal.merit(rival) >= goal.merit(in_use) for goal in goals)
    }
    for measure in measures.values():
        better = {title: measure.merit(rival) for title, rival in rivals.items()}
        better = {title: merit for title, merit in better.items() if merit > measure.merit(in_use)}
        if better:
            title = max(better, key=better.__getitem__)
            figures = f"{measure.shown(rivals[title])} against {measure.shown(in_use)}"
            sentences.append(f"•  {measure.title}: “{title}”, with {figures}.")
    if len(sentences) > 1:
        sentences.insert(1, "If one thing matters most to you, an alternative does better on it:")
    elif len(scores) > 2:
        sentences.append("No alternative does better on any measure without giving up something essential.")
    return sentences


def _add_side_by_side(report: Report, scores: Mapping[str, Score], measures: Sequence[Measure]) -> None:
    hint = "Green marks the best in each column. There is no overall score: what matters most is your call."
    report.heading("Side by side", hint)
    table = scorecard(report, scores, measures, mark_best=True)
    for measure in measures:
        explain(report, measure.title, measure.meaning, measure.better)
    explain(report, RANDOM, "the average of shuffles that keep the same team sizes and sections.")
    height = 110 + 24 * len(scores)
    report.chart("bar", measures[0].title, table.strip(0), [table.strip(3)], height=height)


def _add_commands(report: Report, others: Sequence[Choice], assignment: Assignment) -> None:
    report.heading(
        "To adopt an alternative",
        "Its command gives exactly the teams in the Alternatives tab, as long as the answers, rules, pins "
        "and other settings have not changed. Or make the same change in Settings, and choose the action "
        "“form new teams”.",
    )
    rows: list[list[Value | Cell]] = [
        [
            choice.title,
            number(pairs_kept(assignment.team_of, choice.team_of), "0%"),
            wide(choice.command, 6),
        ]
        for choice in others
    ]
    report.table(["Alternative", "Teammates kept", wide("Command", 6, header=True)], rows)
    explain(report, "Teammates kept", "the share of today's pairs of teammates who would stay together.")
    if any(choice.title.endswith("repaired") for choice in others):
        explain(report, "Repaired", "a model's groups, with the fewest moves that meet your sizes and rules.")
    if any(choice.title.endswith("dealt out") for choice in others):
        explain(report, "Dealt out", "each skill archetype in Insights is spread evenly over the teams.")


def _add_gpa(
    report: Report, problem: Problem, trials: Sequence[GpaTrial], scores: Mapping[str, Score]
) -> None:
    report.heading("Does GPA change the teams?")
    if not graded(problem) or not trials:
        asked = (
            "This has not been tried for these teams." if graded(problem) else "No: there are no GPAs to use."
        )
        report.say(asked)
        return
    report.say(_gpa_verdict(trials[0]), LEAD)
    gaps = [scores[title].gpa_gap for title in (WITH_GPA, WITHOUT_GPA) if title in scores]
    if len(gaps) == 2 and all(map(isfinite, gaps)):
        report.say(f"The GPA gap between teams is {gaps[0]:.2f} with it, and {gaps[1]:.2f} without.", LEAD)
    rows: list[list[Value | Cell]] = [
        [
            "formbot's teams" if trial.method == "formbot" else f"{trial.method}, as in the paper",
            number(trial.changed, "0.0000"),
            number(min(trial.reseeded, default=None), "0.0000"),
            number(max(trial.reseeded, default=None), "0.0000"),
            len(trial.reseeded),
        ]
        for trial in trials
    ]
    header = ["Agreement between versions", "With and without GPA", "New seed, lowest", "New seed, highest"]
    report.table([*header, "Seeds tried"], rows)
    explain(report, "Agreement", "1 for the same teams, about 0 for unrelated ones (adjusted Rand index).")
    explain(
        report,
        "New seed",
        "the same method with another random start and no other change. Differences no larger than these "
        "could be chance.",
    )
    if len(problem.classroom.students) > SAMPLE:
        report.say(f"K-Means ran on a sample of up to {SAMPLE:,} students.", HINT)


def _gpa_verdict(trial: GpaTrial) -> str:
    if trial.changed == 1:
        return "No: the teams are the same with and without it."
    if not trial.reseeded:
        return "The teams differ without it. Part of that may be chance: other seeds were not tried on them."
    # Differences this small come and go between seeds.
    if trial.changed >= min(trial.reseeded) - 0.05:
        return "The teams differ without it, but about as much as they do after a new random start."
    if min(trial.reseeded) == 1:
        return "Yes: the teams differ without it, while a new random start leaves them as they are."
    return "Somewhat: the teams differ more without it than after the new random starts that were tried."


def _add_each_team(report: Report, problem: Problem, assignment: Assignment) -> None:
    room, teams = problem.classroom, assignment.teams
    habits, rated = features.compatibility(room), bool(features.skills(room).traits)
    if not (habits.traits or rated):
        return
    report.heading("Team by team")
    facts = describe(problem, assignment.team_of, len(teams))
    header: list[str | Cell] = ["Team", "Size"]
    rows: list[list[Value | Cell]] = [[team.name, fact.size] for team, fact in zip(teams, facts, strict=True)]
    if rated:
        passed = sum(fact.size > 0 and not fact.missing_skills for fact in facts)
        formed = counted(sum(fact.size > 0 for fact in facts), "team")
        report.say(f"The paper's equity rule holds for {passed:,} of {formed}.", LEAD)
        explain(report, "Equity rule", "in no skill is the whole team below the middle of the scale.")
    else:
        report.say("The paper's equity rule is about skills, and there are no skill ratings.", HINT)
    if habits.traits:
        explain(
            report,
            "Distances",
            "how far apart two members are in availability and work style, on average. Euclidean counts "
            "every tick box; Gower counts each question once, from 0 to 1. Lower means more alike.",
        )
        header += ["Euclidean distance", "Gower distance"]
        for row, *gaps in zip(rows, *distances_within(habits, assignment.team_of, len(teams)), strict=True):
            row += map(number, gaps)
    if rated:
        header.append(wide("Equity rule", 6, header=True))
        for row, fact in zip(rows, facts, strict=True):
            cell = wide("Met", 6)
            if fact.missing_skills:
                cell = Cell(f"Not met in {listed(fact.missing_skills)}", filled(cell.style, WARN), cell.span)
            row.append(cell)
    report.long_table(header, [row for row, fact in zip(rows, facts, strict=True) if fact.size])
