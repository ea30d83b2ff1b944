"""Two gradebooks in; each student's risk, and how far to trust it, out."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn import config_context

from formbot.model.arrays import Bools, Floats
from formbot.model.errors import FormbotError
from formbot.model.words import counted, listed
from formbot.risk import guards
from formbot.risk.cells import is_blank
from formbot.risk.columns import Feature, choose_columns, no_such_column
from formbot.risk.figures import auc, flag_rates, log_loss
from formbot.risk.gradebook import Gradebook, GradebookColumn
from formbot.risk.outcome import read_outcome
from formbot.risk.reasons import explain
from formbot.risk.results import Assessment, Forecast, RiskOptions, Validation
from formbot.risk.training import TrainedModel, as_in_paper, cross_validated

FEWEST_STUDENTS = 40
FEWEST_OF_EACH = 10  # who failed, and who passed
LEAST_AUC = 0.6
LEAST_SURE_AUC = 0.55  # above 0.5, as cross-validated figures vary more than their interval allows for
USUAL_RECALL = 0.9


def assess(past: Gradebook, now: Gradebook, options: RiskOptions) -> Assessment:
    outcome = read_outcome(_outcome_column(past, options.outcome), options.fail, options.pass_mark)
    settled = [row for row, verdict in enumerate(outcome.failed) if verdict is not None]
    failed = np.array([outcome.failed[row] for row in settled], bool)
    _check_enough(failed, outcome.column)
    features, left_out = choose_columns(
        past.of(settled), now, outcome.column.of(settled), failed, options.features, options.ignore
    )
    if not features:
        raise _nothing_to_use(left_out)

    before, after = zip(*(feature.matrices() for feature in features), strict=True)
    marks = np.hstack(before)
    order = np.lexsort((*marks.T, failed))  # so that the order of the rows changes nothing
    trained = _train(marks[order], failed[order], options)

    # Rounded, so that students with the same marks tie exactly.
    risk = trained.model.risk(np.hstack(after)).round(9)
    ranked = sorted(range(len(risk)), key=lambda row: (-risk[row], now.students[row]))
    threshold, held_out = trained.threshold, trained.held_out
    flagged, tried = risk >= threshold - 1e-9, held_out.flagged
    if options.capacity is not None:
        flagged = np.isin(np.arange(len(risk)), ranked[: options.capacity])
        threshold = float(risk[flagged].min())
        places = np.argsort(np.argsort(-held_out.risk, kind="stable"), kind="stable")
        tried = places < max(1, round(flagged.mean() * len(held_out.failed)))

    whys, influences = explain(trained.model, features, failed, flagged)
    cautions = [*_about_students(past, now, len(settled)), *_about_marks(features)]
    if tied := int((risk[~flagged] == threshold).sum()):
        cautions.append(f"The list ends in a tie: {tied} not flagged have the same risk as the last who is.")
    if (failures := int(held_out.failed.sum())) < 30:
        cautions.append(f"Only {failures} of those tested had failed, so the figures are rough.")
    return Assessment(
        options=options,
        forecasts=[
            Forecast(*now.students[row], float(risk[row]), bool(flagged[row]), whys[row]) for row in ranked
        ],
        threshold=threshold,
        rates=flag_rates(tried, held_out.failed),
        validation=_validation(trained),
        past_title=past.title,
        failed=failed,
        failing=f"{outcome.column.title} was {outcome.rule}",
        influences=influences,
        left_out=left_out,
        cautions=cautions,
    )


def _outcome_column(past: Gradebook, title: str) -> GradebookColumn:
    found = past.named(title)
    if not found:
        raise FormbotError([no_such_column("--outcome", title, past)])
    if len(found) > 1:
        choices = " or ".join(f'"{column.title}" ({column.place})' for column in found)
        raise FormbotError(f"--outcome could mean {choices}.", "Give one column's own, full title.")
    return found[0]


def _check_enough(failed: Bools, outcome: GradebookColumn) -> None:
    failures, passes = int(failed.sum()), int((~failed).sum())
    if len(failed) >= FEWEST_STUDENTS and min(failures, passes) >= FEWEST_OF_EACH:
        return
    if not len(failed):
        remedy = "Give --train the gradebook of a class that has finished."
        raise FormbotError(f'"{outcome.title}" holds no results.', remedy, outcome.place)
    few = "students" if len(failed) < FEWEST_STUDENTS else "failures" if failures < passes else "passes"
    raise FormbotError(
        f'Too few {few} to learn from: by "{outcome.title}", {failures} failed and {passes} passed.'
        f" It takes {FEWEST_STUDENTS} students, with {FEWEST_OF_EACH} of each.",
        "Check --outcome, --fail and --pass-mark, or put several years in one gradebook.",
        outcome.place,
    )


def _nothing_to_use(left_out: dict[str, list[str]]) -> FormbotError:
    lines = [f"  {listed(found)}: {why}" for why, found in left_out.items()]
    return FormbotError(
        "\n".join(["No column can be used for a warning.", *lines, ""])
        + "Run again once the first marks are in, under the same titles as last year."
    )


def _train(marks: Floats, failed: Bools, options: RiskOptions) -> TrainedModel:
    rng = np.random.default_rng(options.seed)
    # Checking the same arguments for each of a thousand small fits would take longer than the fits.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        if options.method == "paper":
            trained = as_in_paper(marks, failed, rng)
        else:
            trained = cross_validated(marks, failed, options.recall or USUAL_RECALL, rng)
    ranking = trained.ranking
    if ranking.value < LEAST_AUC or ranking.low < LEAST_SURE_AUC:
        raise FormbotError(
            "These marks predict last year's results no better than chance, or too little to rely on"
            f" (AUC {ranking.value:.2f}, between {ranking.low:.2f} and {ranking.high:.2f}; chance is 0.50).",
            "No list was made. Run again when more marks are in, or put several years in one gradebook.",
        )
    return trained


def _validation(trained: TrainedModel) -> Validation:
    risk, failed = trained.held_out.risk, trained.held_out.failed
    return Validation(
        polynomial=trained.model.polynomial,
        strength=trained.model.strength,
        losses=trained.losses,
        failed=failed,
        auc=auc(risk, failed),
        log_loss=log_loss(risk, failed),
        log_loss_without_marks=log_loss(np.full_like(risk, failed.mean()), failed).value,
        rates_by_threshold={step / 10: flag_rates(risk >= step / 10, failed) for step in range(1, 10)},
        curve=trained.curve,
    )


def _about_students(past: Gradebook, now: Gradebook, settled: int) -> Iterator[str]:
    if missing := len(past.students) - settled:
        yield (
            f"Left out for having no result: {missing} of last year's students."
            " If they withdrew, write Withdrawn as their result, and list it in --fail if you use that."
        )
    if doubled := sum(count > 1 for count in Counter(now.students).values()):
        yield f"On several rows with different marks, and so listed more than once: {doubled} of this class."
    if [column.cells for column in past.columns[:3]] == [column.cells for column in now.columns[:3]] and (
        past.students == now.students
    ):
        yield "Both gradebooks list the same students, so these risks are hindsight, not a forecast."


def _about_marks(features: Sequence[Feature]) -> Iterator[str]:
    if new_gaps := [f'"{f.name}"' for f in features if f.past.filled.all() and not f.now.filled.all()]:
        yield f"Nobody lacked {listed(new_gaps)} last year, so a blank this year counts as a weak entry."
    for feature in features:
        past, now, name = feature.past, feature.now, feature.name
        if feature.converted_from:
            yield (
                f'"{name}" is on another scale this year: out of {now.out_of:g},'
                f" not {feature.converted_from:g}. Last year's marks were converted."
            )
        if past.written_as == "text" or past.lateness:
            continue
        for year in (past, now):
            odd = sum(
                not is_blank(cell) for cell, read in zip(year.cells, year.filled, strict=True) if not read
            )
            if odd:
                yield f'{year.place}: text that is not a mark counts as no mark in "{name}" ({odd} in all).'
        if past.filled.mean() - now.filled.mean() > 0.05 and guards.differ(past.filled, now.filled):
            yield (
                f'{1 - now.filled.mean():.0%} have no "{name}",'
                f" against {1 - past.filled.mean():.0%} last year."
                " If it is still being marked, run again afterwards."
            )
        old, new = (year.values[~np.isnan(year.values)] for year in (past, now))
        if not (len(old) and len(new)):
            continue
        if old.min() >= 0 and old.max() > 1 and (slips := int((new > 3 * old.max()).sum())):
            yield f'{now.place}: "{name}" is far above last year\'s highest for {counted(slips, "student")}.'
        # Half a standard deviation moves the flags; in a small class, luck moves the average further.
        noticeable = max(0.5, 3.3 * np.sqrt(1 / len(old) + 1 / len(new))) * max(old.std(), new.std())
        if abs(new.mean() - old.mean()) > noticeable:
            yield (
                f'"{name}" averages {new.mean():.3g} this year, against {old.mean():.3g} last year.'
                " If the work or the marking changed, trust the order of the list more than the risks."
            )
