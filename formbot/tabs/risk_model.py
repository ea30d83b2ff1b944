"""The Risk model tab: what the warning rests on, and how far to trust it."""

from formbot.model.words import listed
from formbot.risk.results import Assessment, Estimate, FlagRates
from formbot.tabs.kind import TabKind
from formbot.tabs.layout import (
    CENTRED,
    HINT,
    LEAD,
    TITLE,
    WARN,
    WRAPPED,
    Report,
    Rows,
    filled,
    marked,
    number,
    wide,
)
from formbot.workbook.base import Owner
from formbot.workbook.page import Cell, Page, Value

WIDTHS = (250, 140, 140, 140, 150, 150)


def risk_model_page(assessment: Assessment) -> Page:
    report = Report("Risk model", WIDTHS)
    headline, *costs = assessment.plain_words()
    report.say(headline, TITLE)
    for line in costs:
        report.say(line, LEAD)
    report.say(assessment.learnt_from())
    report.hint(
        "A risk of 0.70 means that about 7 in 10 students with such marks failed. A flag is a reason to"
        " get in touch, not a verdict. Keep these tabs from students."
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
    rows: Rows = [
        [each.name, number(each.share, "0%"), Cell(each.warning_sign, CENTRED), wide(each.past_title, 3)]
        for each in assessment.influences
    ]
    report.table(["Column", "Influence", "Warning sign", "Last year's column"], rows)
    report.heading("Left out")
    rows = [
        [wide(listed(titles, 40), 3), Cell(), Cell(), wide(why, 3)]
        for why, titles in assessment.left_out.items()
    ]
    report.table(["Columns", "", "", "Why"], rows)


def _trust(report: Report, assessment: Assessment) -> None:
    validation, rates = assessment.validation, assessment.rates
    report.heading(
        "How far to trust it",
        f"Measured on {len(validation.failed):,} of last year's students, each hidden from the model while"
        " it was chosen and fitted. The range is a 95% interval."
        " A new class or new assignments can do worse than this.",
    )

    def row(name: str, figure: Estimate, pattern: str, meaning: str) -> list[Value | Cell]:
        return [name, *(number(value, pattern) for value in figure), Cell(meaning, HINT, 2)]

    share = validation.failed.mean()
    report.table(
        ["Measure", "Value", "Could be as low as", "Could be as high as", "Meaning"],
        [
            row("Failures found (recall)", rates.recall, "0%", "Of those who failed, the share flagged."),
            row(
                "Flags that were right (precision)",
                rates.precision,
                "0%",
                f"Flagging at random gives {share:.0%}.",
            ),
            row("Wrong either way (error)", rates.error, "0%", "Flagged but passed, or failed unflagged."),
            row("Order of the list (AUC)", validation.auc, "0.00", "0.50 is chance; 1.00 is perfect."),
            row(
                "Error in the risks (log loss)",
                validation.log_loss,
                "0.00",
                f"Lower is better; with no marks it is {validation.log_loss_without_marks:.2f}.",
            ),
        ],
    )


def _thresholds(report: Report, assessment: Assessment) -> None:
    report.heading(
        "Flagging more or fewer",
        "A lower threshold finds more of those who fail, and flags more who would have passed. The marked"
        " row is in use; change it with --recall or --capacity."
        " F1 combines recall and precision; higher is better.",
    )

    def row(threshold: float, flagged: int, rates: FlagRates) -> list[Cell]:
        shares = (number(figure.value, "0%") for figure in (rates.recall, rates.precision, rates.error))
        return [number(threshold), Cell(flagged, CENTRED), *shares, number(rates.f1)]

    rows = {
        threshold: row(threshold, sum(forecast.risk >= threshold for forecast in assessment.forecasts), rates)
        for threshold, rates in assessment.validation.rates_by_threshold.items()
        # The row in use is measured more strictly, so a near neighbour could seem to contradict it.
        if abs(threshold - assessment.threshold) > 0.04
    }
    in_use = row(assessment.threshold, assessment.flagged, assessment.rates)
    rows[assessment.threshold] = [marked(cell, WARN) for cell in in_use]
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
    curve = assessment.validation.curve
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
    report.chart("line", "Learning curve", table, [1, 2], axes=("Students learnt from", "Error (log loss)"))


def _method(report: Report, assessment: Assessment) -> None:
    validation, options = assessment.validation, assessment.options
    how = "a single 60/20/20 split" if options.method == "paper" else "repeated stratified cross-validation"
    report.heading(
        "For the statistically minded",
        f"Logistic regression on z-scores, after Đambić, Krajcar and Bele (2016), chosen by {how} with seed"
        f" {options.seed}: the {validation.polynomial} model, at strength {validation.strength:g}."
        " Below is the validation log loss of each model tried.",
    )
    rows = []
    for strength in validation.losses[validation.polynomial]:
        cells = {name: number(losses[strength], "0.0000") for name, losses in validation.losses.items()}
        if strength == validation.strength:
            cells[validation.polynomial] = marked(cells[validation.polynomial], WARN)
        rows.append([number(strength), *cells.values()])
    report.table(["Regularisation strength", *(name.capitalize() for name in validation.losses)], rows)


TAB = TabKind("Risk model", Owner.FORMBOT)  # `formbot risk` draws it
