"""The Early warning and Risk model tabs."""

from dataclasses import replace
from math import isnan

from formbot.model.words import counted, listed
from formbot.risk.assessment import Assessment
from formbot.risk.figures import Cost, Estimate, cost_of, log_loss
from formbot.risk.model import STRENGTHS
from formbot.tabs.kind import TabKind
from formbot.tabs.layout import HEADER, HINT, LEAD, TITLE, WARN, WRAPPED, Report, filled, number, width_for
from formbot.tabs.shared_table import Heading, Row, SharedTable
from formbot.text.grid import read_grid
from formbot.workbook.base import Owner, Snapshot, Tab
from formbot.workbook.page import Cell, Page, Style, Value

WARNING = "Early warning"
CENTRED = Style(align="center")
RISK = Style(align="left", number="0.00")
# Without a pattern of its own, LibreOffice may draw TRUE as 1 when it follows a number.
FLAG = Style(align="left", number='"TRUE";"TRUE";"FALSE"')
WIDTHS = (250, 140, 140, 140, 150, 150)


def risk_pages(assessment: Assessment, seen: Snapshot) -> list[Page]:
    return [_warning_page(assessment, seen.marked(WARNING)), _model_page(assessment)]


def plain_words(assessment: Assessment) -> list[str]:
    """How many are flagged and what that costs. It names nobody, so the terminal shows it too."""
    cost, students = assessment.cost, len(assessment.forecasts)
    lines = [f"Flagged: {assessment.flagged:,} of {counted(students, 'student')}."]
    if not isnan(cost.precision.value):
        lines.append(f"Of 10 flagged, {_in_ten(1 - cost.precision.value)} would have passed anyway.")
    lines.append(
        f"Of 10 who go on to fail, {_in_ten(cost.recall.value)} would be flagged, if this year is like last."
    )
    if assessment.request.capacity is None and assessment.flagged > max(10, students / 3):
        lines.append("If you cannot help so many, start from the top of the list, or give --capacity.")
    return lines


def learnt_from(assessment: Assessment) -> str:
    failed = assessment.failed
    return (
        f"Learnt from {counted(len(failed), 'student')} in {assessment.past_title}, of whom {failed.sum():,}"
        f" ({failed.mean():.0%}) failed: {assessment.failing}."
    )


def _in_ten(share: float) -> str:
    return "fewer than 1" if share < 0.05 else "nearly all" if share >= 0.95 else f"about {share * 10:.0f}"


def _warning_page(assessment: Assessment, tab: Tab | None) -> Page:
    """Notes that the instructor keeps beside the list follow their student."""
    forecasts = assessment.forecasts
    widths = {
        "Name": width_for([forecast.student.name for forecast in forecasts]),
        "ID": width_for([forecast.student.id for forecast in forecasts]),
        "Risk": 60,
        "Flagged": 75,
        "Why": width_for([forecast.why for forecast in forecasts], 200, 680),
    }
    grid = read_grid(tab if tab and tab.rows else None, {title: title for title in widths})
    lines: dict[str, list[int]] = {}
    for line in grid.lines():
        lines.setdefault(grid.text(line, "ID"), []).append(line)

    rows = []
    for (name, id), risk, flagged, why in forecasts:
        cells = Cell(name), Cell(id), Cell(round(risk, 6), RISK), Cell(flagged, FLAG), Cell(why, WRAPPED)
        shown = dict(zip(widths, map(_marked, cells) if flagged else cells, strict=True))
        rows.append(Row(shown, lines[id].pop(0) if lines.get(id) else None))
    gone = {"Risk": Cell(), "Flagged": Cell(), "Why": Cell("No longer in the gradebook", HINT)}
    spare = [
        Row(gone if id else {}, line)
        for id, left in lines.items()
        for line in left
        if grid.has_additions(line) or not (id or grid.text(line, "Risk"))
    ]
    columns = {title: Heading(title, width) for title, width in widths.items()}
    return SharedTable(WARNING, grid, columns).fill(rows, spare)


def _marked(cell: Cell) -> Cell:
    return cell._replace(style=filled(cell.style, WARN))


def _model_page(assessment: Assessment) -> Page:
    report = Report("Risk model", WIDTHS)
    headline, *costs = plain_words(assessment)
    report.say(headline, TITLE)
    for line in costs:
        report.say(line, LEAD)
    report.say(learnt_from(assessment))
    report.say(
        "A risk of 0.70 means that about 7 in 10 students with such marks failed. A flag is a reason to"
        " get in touch, not a verdict. Keep these tabs from students.",
        HINT,
    )
    if assessment.cautions:
        report.heading("Worth a look")
        for caution in assessment.cautions:
            report.say(caution, filled(WRAPPED, WARN))
    _columns(report, assessment)
    _trust(report, assessment)
    _thresholds(report, assessment)
    _learning_curve(report, assessment)
    _method(report, assessment)
    return report.done()


def _columns(report: Report, assessment: Assessment) -> None:
    report.heading(
        "What the warning rests on",
        "Influence is how much each column moves this year's risks."
        ' In the list, "usually" is the middle mark of last year\'s students who passed.',
    )
    centred = replace(HEADER, align="center")
    report.table(
        ["Column", "Influence", Cell("Warning sign", centred), Cell("Last year's column", HEADER, 3)],
        [
            [feature.name, number(share, "0%"), Cell(sign, CENTRED), Cell(feature.past.title, WRAPPED, 3)]
            for feature, share, sign in assessment.influences
        ],
    )
    report.heading("Left out")
    report.table(
        [Cell("Columns", HEADER, 3), Cell(), Cell(), Cell("Why", HEADER, 3)],
        [
            [Cell(listed(titles, 40), WRAPPED, 3), Cell(), Cell(), Cell(reason, WRAPPED, 3)]
            for reason, titles in assessment.left_out.items()
        ],
    )


def _trust(report: Report, assessment: Assessment) -> None:
    trial, cost = assessment.trained.trial, assessment.cost
    report.heading(
        "How far to trust it",
        f"Measured on {len(trial.failed):,} of last year's students, each hidden from the model while"
        " it was chosen and fitted. The range is a 95% interval."
        " A new class or new assignments can do worse than this.",
    )

    def row(name: str, figure: Estimate, pattern: str, meaning: str) -> list[Value | Cell]:
        return [name, *(number(value, pattern) for value in figure), Cell(meaning, HINT, 2)]

    share = trial.failed.mean()
    guess = log_loss(trial.risk * 0 + share, trial.failed).value
    report.table(
        ["Measure", "Value", "Could be as low as", "Could be as high as", Cell("Meaning", HEADER, 2)],
        [
            row("Failures found (recall)", cost.recall, "0%", "Of those who failed, the share flagged."),
            row(
                "Flags that were right (precision)",
                cost.precision,
                "0%",
                f"Flagging at random gives {share:.0%}.",
            ),
            row("Wrong either way (error)", cost.error, "0%", "Flagged but passed, or failed unflagged."),
            row("Order of the list (AUC)", trial.auc, "0.00", "0.50 is chance; 1.00 is perfect."),
            row(
                "Error in the risks (log loss)",
                trial.log_loss,
                "0.00",
                f"Lower is better; with no marks it is {guess:.2f}.",
            ),
        ],
    )


def _thresholds(report: Report, assessment: Assessment) -> None:
    trial = assessment.trained.trial
    report.heading(
        "Flagging more or fewer",
        "A lower threshold finds more of those who fail, and flags more who would have passed. The marked"
        " row is in use; change it with --recall or --capacity."
        " F1 combines recall and precision; higher is better.",
    )

    def row(threshold: float, flagged: int, cost: Cost) -> list[Cell]:
        shares = (number(figure.value, "0%") for figure in (cost.recall, cost.precision, cost.error))
        return [number(threshold), Cell(flagged, CENTRED), *shares, number(cost.f1)]

    rows = {
        threshold: row(
            threshold,
            sum(forecast.risk >= threshold for forecast in assessment.forecasts),
            cost_of(trial.risk >= threshold, trial.failed),
        )
        for threshold in (step / 10 for step in range(1, 10))
        # The row in use is measured more strictly, so a near neighbour could seem to contradict it.
        if abs(threshold - assessment.threshold) > 0.04
    }
    rows[assessment.threshold] = [
        *map(_marked, row(assessment.threshold, assessment.flagged, assessment.cost))
    ]
    report.table(
        [
            "Threshold: flag from this risk up",
            "Flagged this year",
            "Failures found (recall)",
            "Flags right (precision)",
            "Wrong either way (error)",
            "F1",
        ],
        [rows[threshold] for threshold in sorted(rows)],
    )


def _learning_curve(report: Report, assessment: Assessment) -> None:
    curve = assessment.trained.curve
    report.heading(
        "Would more past students help?",
        "Probably: the model still does better on the students that it learnt from than on others."
        " Put several years in one gradebook."
        if curve[-1].unseen > 1.1 * curve[-1].seen
        else "Not much: the model does about as well on new students as on those that it learnt from."
        " More marks would help more.",
    )
    table = report.table(
        ["Students learnt from", "Error on students it saw", "Error on new students"],
        [[students, number(seen, "0.000"), number(unseen, "0.000")] for students, seen, unseen in curve],
    )
    report.chart(
        "line",
        "Learning curve",
        table.strip(0),
        [table.strip(1), table.strip(2)],
        domain_title="Students learnt from",
        value_title="Error (log loss)",
    )


def _method(report: Report, assessment: Assessment) -> None:
    trained, request = assessment.trained, assessment.request
    how = "a single 60/20/20 split" if request.method == "paper" else "repeated stratified cross-validation"
    report.heading(
        "For the statistically minded",
        f"Logistic regression on z-scores, after Đambić, Krajcar and Bele (2016), chosen by {how} with seed"
        f" {request.seed}: the {trained.recipe.shape} model, at strength {trained.recipe.strength:g}."
        " Below is the validation log loss of each model tried.",
    )
    chosen = trained.recipe.shape, trained.recipe.strength
    rows = []
    for step, strength in enumerate(STRENGTHS):
        cells = {shape: number(losses[step], "0.0000") for shape, losses in trained.losses.items()}
        rows.append(
            [
                number(strength),
                *(_marked(c) if (shape, strength) == chosen else c for shape, c in cells.items()),
            ]
        )
    report.table(["Regularisation strength", *(shape.capitalize() for shape in trained.losses)], rows)


TAB = TabKind("Risk model", Owner.FORMBOT)
