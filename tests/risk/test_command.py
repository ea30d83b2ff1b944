import json
import subprocess
import sys
from pathlib import Path

import pytest
from openpyxl import Workbook, load_workbook
from typer.testing import CliRunner

from formbot.cli import app
from formbot.risk.assessment import assess
from formbot.risk.results import RiskOptions
from formbot.tabs.early_warning import early_warning_page
from formbot.term.rendering import after_writing
from formbot.workbook.base import Snapshot, Tab
from tests.risk.books import book as gradebook
from tests.risk.books import canvas, make_class, save, typed

PAST, NOW = make_class(1, 100), make_class(2, 30, finished=False)
# The paper's method is the quicker, and these tests are about reading and writing.
QUICK = ("--outcome", "Result", "--method", "paper")


def run(*arguments, status=0):
    result = CliRunner().invoke(app, ["risk", *arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.fixture
def files():
    return save(Path("now.csv"), typed(NOW)), "--train", save(Path("past.csv"), typed(PAST))


@pytest.fixture
def sheet(google):
    book = google.create(typed(NOW), title="Gradebook", tab="2026")
    book.add_tab("2025", typed(PAST))
    book.add_tab("Notes", [["Name", "Remark"], ["Ada", "Back in May"]])
    return book


def listed_ids(path):
    return sorted(row[1] for row in list(load_workbook(path)["Early warning"].values)[1:])


def test_two_exports_give_a_workbook_and_the_terminal_names_nobody():
    rows = canvas(NOW)
    rows[3][0] = "=HYPERLINK(1)"
    source, past = save(Path("now.csv"), rows), save(Path("past.csv"), canvas(PAST))
    before = Path(source).read_bytes()
    printed = run(source, "--train", past, "--outcome", "final score", "--pass-mark", "55")
    assert "Of 10 flagged, about" in printed
    assert printed.endswith("now-risk.xlsx\n")
    assert "S02" not in printed
    assert Path(source).read_bytes() == before

    book = load_workbook("now-risk.xlsx")
    header, *body = book["Early warning"].values
    assert book.sheetnames == ["Early warning", "Risk model"]
    assert header == ("Name", "ID", "Risk", "Flagged", "Why")
    assert sorted(row[1] for row in body) == NOW.ids
    assert 1 >= body[0][2] > body[-1][2] >= 0
    assert (body[0][3], body[-1][3]) == (True, False)
    assert [cell.data_type for cell in book["Early warning"]["A"] if cell.value[0] == "="] == ["s"]
    words = " ".join(str(cell) for row in book["Risk model"].values for cell in row)
    for phrase in ("Final Score was under 55", "running total", "Threshold", "F1", "40.96"):
        assert phrase in words
    assert len(book["Risk model"]._charts) == 1


def test_a_second_run_rewrites_the_same_tabs(files):
    run(*files, *QUICK, "--out", "help.xlsx")
    run(*files, *QUICK, "--out", "help.xlsx", "--capacity", "4")
    assert listed_ids("help.xlsx") == NOW.ids
    book = load_workbook("help.xlsx")
    assert book.sheetnames == ["Early warning", "Risk model"]
    assert sum(row[3] is True for row in book["Early warning"].values) == 4


def rewritten(assessment, rows):
    tab = Tab("Help", rows, "Early warning")
    return after_writing(Snapshot("", (tab,), ()), [early_warning_page(assessment, tab)]).tabs[0].rows


def test_notes_stay_with_their_student_and_outlast_one_who_leaves():
    assessment = assess(gradebook(typed(PAST)), gradebook(typed(NOW)), RiskOptions("Result", method="paper"))
    rows = [
        ["Name", "ID", "Risk", "Flagged", "Why", "Contacted"],
        ["", "left", "0.9", "TRUE", "", "Phoned twice"],
        ["", "left quietly", "0.8", "TRUE", ""],
        ["", assessment.forecasts[5].id, "0.7", "TRUE", "", "Met on Monday"],
    ]
    after = rewritten(assessment, rows)
    assert after[1] == ["", "left", "", "", "No longer in the gradebook", "Phoned twice"]
    assert (after[3][:2], after[3][5]) == ([*assessment.forecasts[5][:2]], "Met on Monday")
    assert sorted(row[1] for row in after[2:] if any(row)) == NOW.ids


def test_notes_follow_a_student_whose_id_changed_unless_there_is_a_namesake():
    now = typed(NOW)
    now[1][0], now[2][0], now[3][0] = "Ann Lee", "Bob Wu", "Bob Wu"
    assessment = assess(gradebook(typed(PAST)), gradebook(now), RiskOptions("Result", method="paper"))
    rows = [["Name", "ID", "Risk", "Flagged", "Why", "Contacted"]]
    rows += [[name, name, "0.9", "TRUE", "", "Phoned"] for name in ("Ann Lee", "Bob Wu")]
    ann = next(forecast for forecast in assessment.forecasts if forecast.name == "Ann Lee")
    noted = [row[:2] for row in rewritten(assessment, rows) if row[5:] == ["Phoned"]]
    assert noted == [["Ann Lee", ann.id], ["Bob Wu", "Bob Wu"]]


def test_the_tabs_are_drawn_without_importing_the_libraries_that_fit():
    program = "import sys, formbot.tabs.early_warning, formbot.tabs.risk_model; print(*sys.modules)"
    modules = subprocess.check_output(
        [sys.executable, "-c", program], cwd=Path(__file__).parents[2], text=True
    )
    assert "formbot.risk.results" in modules.split()
    assert not {"scipy", "sklearn"} & set(modules.split())


def test_a_dry_run_gives_the_figures_and_writes_nothing(files):
    printed = run(*files, *QUICK, "--dry-run", "--json")
    figures = json.loads(printed)
    assert (figures["students"], figures["threshold"], figures["written"]) == (30, 0.4, False)
    assert figures["auc"]["low"] < figures["auc"]["value"] <= figures["auc"]["high"]
    assert "S02" not in printed
    assert not list(Path().glob("*.xlsx"))


def test_both_years_may_be_tabs_of_one_file():
    book = Workbook()
    for title, rows in {"2025": typed(PAST), "2026": typed(NOW), "2024": typed(make_class(3))}.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    book.save("grades.xlsx")
    assert 'any of "2025", "2024". Choose with --train-tab' in run(
        "grades.xlsx", "--train", "grades.xlsx", *QUICK, status=3
    )
    assert 'any of "2026", "2024". Choose with --tab' in run(
        "grades.xlsx", "--train", "2025", *QUICK, status=3
    )
    assert 'no file or tab "2023"' in run("grades.xlsx", "--train", "2023", *QUICK, status=3)
    run("grades.xlsx", "--train", "grades.xlsx", "--train-tab", "2025", "--tab", "2026", *QUICK)
    assert listed_ids("grades-risk.xlsx") == NOW.ids


def test_a_private_spreadsheet_gets_the_tabs_in_one_write(google, sheet):
    before = sheet.contents()
    assert sheet.url in run(sheet.url, "--train", "2025", *QUICK)
    rows = sheet.get("Early warning").records()
    assert sorted(row["ID"] for row in rows) == NOW.ids
    assert {row["Flagged"] for row in rows} == {"TRUE", "FALSE"}
    assert before.items() <= sheet.contents().items()
    assert len(google.writes) == 1


def test_last_year_may_be_another_spreadsheet_whose_link_picks_the_tab(google, sheet):
    past = google.create(typed(make_class(3, 60)), tab="2024")
    link = f"{past.url}#gid={past.add_tab('Autumn', typed(PAST)).id}"
    assert "100 students in Autumn" in run(sheet.url, "--tab", "2026", "--train", link, *QUICK)
    assert past.titles == ["2024", "Autumn"]


@pytest.mark.parametrize(
    ("expose", "message"),
    [
        (lambda book: book.share_by_link(), "open to anyone with the link"),
        (lambda book: book.share_with_domain("example.edu"), "open to everyone at example.edu"),
        (
            lambda book: vars(book).update(editors_can_share=False, lists_permissions=False),
            "sharing cannot be read",
        ),
        (lambda book: book.google.disabled.add("drive"), "sharing cannot be read"),
    ],
)
def test_risks_are_not_written_where_others_may_see_them(google, sheet, expose, message):
    expose(sheet)
    assert message in run(sheet.url, "--train", "2025", *QUICK, status=3)
    run(sheet.url, "--train", "2025", *QUICK, "--out", "risk.xlsx")
    assert not google.writes
    assert listed_ids("risk.xlsx") == NOW.ids


def test_a_list_that_was_opened_up_afterwards_is_pointed_out(sheet):
    run(sheet.url, "--train", "2025", *QUICK)
    sheet.share_by_link()
    assert 'already read the earlier list in "Early warning"' in run(
        sheet.url, "--train", "2025", *QUICK, status=3
    )


def test_risks_join_a_teams_workbook_and_never_its_published_copy(files, sheet):
    def cells(path):
        return {tab.title: list(tab.values) for tab in load_workbook(path)}

    answers = [["Name", "Python skill (1-5)"], *([f"Student {n}", n % 5 + 1] for n in range(8))]
    assert CliRunner().invoke(app, ["run", save(Path("class.csv"), answers)]).exit_code == 0
    before = cells("class-teams.xlsx")
    run(*files, *QUICK, "--out", "class-teams.xlsx")
    after = cells("class-teams.xlsx")
    assert after.pop("Early warning")
    assert after.pop("Risk model")
    assert after == before

    assert CliRunner().invoke(app, ["publish", "class.csv", "--to", "public.xlsx"]).exit_code == 0
    for source in (files, (sheet.url, "--train", "2025")):
        assert "copy for students" in run(*source, *QUICK, "--out", "public.xlsx", status=3)
    assert list(cells("public.xlsx")) == ["Teams"]


def test_notes_survive_a_rerun_in_a_file(files):
    run(*files, *QUICK)
    book = load_workbook("now-risk.xlsx")
    tab = book["Early warning"]
    tab["F1"], tab["F12"], student = "Contacted", "Monday", tab["B12"].value
    book.save("now-risk.xlsx")
    run(*files, *QUICK, "--features", "Quiz 1")
    rows = list(load_workbook("now-risk.xlsx")["Early warning"].values)
    assert rows[11][1] == student
    assert [row[1] for row in rows if row[5] == "Monday"] == [student]


def test_notes_survive_a_rerun_in_google(sheet):
    run(sheet.url, "--train", "2025", *QUICK)
    tab = sheet.get("Early warning")
    student = tab.records()[10]["ID"]
    tab.set("F1", "Contacted")
    tab.set("F12", "Monday")
    run(sheet.url, "--train", "2025", *QUICK, "--features", "Quiz 1")
    assert [row["ID"] for row in tab.records() if row["Contacted"]] == [student]
