"""A local workbook that another program has saved: formbot changes its own parts, and no others."""

import posixpath
import re
import shutil
import subprocess
from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import fromstring, tostring
from zipfile import ZipFile

import pytest
import xlsxwriter
from openpyxl import load_workbook
from PIL import Image

from formbot.tabs.listing import OWNERS
from formbot.workbook.local import LocalWorkbook
from formbot.workbook.page import Cell, Page, Style
from tests.course import NAME, LocalCourse, read_csv
from tests.term.conftest import CLASS
from tests.term.test_stored import opened


@pytest.fixture
def course():
    course = LocalCourse(CLASS[:17])
    course.do("run")
    return course


def parts(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def replace_parts(path, changed):
    everything = parts(path) | changed
    with ZipFile(path, "w") as archive:
        for name, data in everything.items():
            archive.writestr(name, data)


def targets(package, part):
    folder, name = posixpath.split(part)
    relations = fromstring(package.get(posixpath.join(folder, "_rels", f"{name}.rels"), "<none/>"))
    return {
        relation.get("Id"): posixpath.normpath(posixpath.join("/", folder, relation.get("Target")))[1:]
        for relation in relations
        if relation.get("TargetMode") != "External"
    }


def reached(package, part):
    return {part}.union(*(reached(package, other) for other in targets(package, part).values()))


def part_of(package, title):
    sheet = fromstring(package["xl/workbook.xml"]).find(f".//*[@name='{title}']")
    return targets(package, "xl/workbook.xml")[next(v for k, v in sheet.items() if k.endswith("}id"))]


def assert_sound(path):
    """Every part is reached and typed, and every index leads somewhere."""
    package = parts(path)
    named = {name for name in package if not name.endswith((".rels", "].xml"))}
    assert reached(package, "") - {""} == named
    typed = {entry.get("PartName", "/")[1:] for entry in fromstring(package["[Content_Types].xml"])} - {""}
    assert {name for name in named if name.endswith(".xml")} <= typed <= package.keys()
    for sheet in load_workbook(path):
        assert all(cell.font.name for row in sheet for cell in row)
        if mark := sheet.defined_names.get("formbot_tab"):
            assert mark.attr_text.endswith(f'|{sheet.title}"')


def save_as_excel(course, add=lambda book: None):
    """XlsxWriter imitates Excel's own files, with shared strings and stored results."""
    old, book = load_workbook(course.out), xlsxwriter.Workbook(course.out, {"strings_to_urls": False})
    for sheet in old:
        new = book.add_worksheet(sheet.title)
        for line, row in enumerate(sheet.values):
            new.write_row(line, 0, row)
        book.define_name(f"{sheet.title}!formbot_tab", f"={sheet.defined_names['formbot_tab'].attr_text}")
    add(book)
    book.close()


def add_everything(book):
    struck, picture = book.add_format({"font_strikeout": True}), BytesIO()
    Image.new("RGB", (4, 4)).save(picture, "png")
    grades, teams = book.add_worksheet("Grades"), book.get_worksheet_by_name("Teams")
    grades.write_formula("A1", "=Teams!B2", None, "stored elsewhere")
    book.define_name("Grades!Pass", "=Grades!$A$1")
    grades.activate()
    chart = book.add_chart({"type": "pie"})
    chart.add_series({"values": "=Teams!$G$2:$G$5"})
    grades.insert_chart("D2", chart)
    for sheet in (grades, teams):
        sheet.write_rich_string("H2", struck, "B", " now A")
        sheet.write_formula("G2", "=60+5", None, 65)
        sheet.merge_range("I2:I5", "Team mark", struck)
        sheet.data_validation("J2:J40", {"validate": "list", "source": "=Grades!$A$1:$A$3"})
        sheet.conditional_format("G2:G40", {"type": "data_bar", "data_bar_2010": True})
        sheet.write_comment("B3", "Ask her")
        sheet.insert_image("K3", "face.png", {"image_data": picture})
        sheet.insert_textbox("M3", "A shape")


def save_with_libreoffice(course):
    profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved", course.out]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    shutil.move(Path("saved", course.out), course.out)


needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")


@pytest.mark.filterwarnings("ignore:.*extension is not supported")  # by openpyxl, which only checks here
@pytest.mark.parametrize("by_libreoffice", [False, pytest.param(True, marks=needs_libreoffice)])
def test_the_instructors_parts_stay_byte_for_byte(course, by_libreoffice):
    course.delete_tab("Summary")
    save_as_excel(course, add_everything)
    if by_libreoffice:
        save_with_libreoffice(course)
    before, old = parts(course.out), load_workbook(course.out, rich_text=True, data_only=True)
    course.add(CLASS[17])
    course.do("run")
    course.do("rerun", "--team-size", 8)

    assert_sound(course.out)
    after, new = parts(course.out), load_workbook(course.out, rich_text=True, data_only=True)
    teams = part_of(before, "Teams")
    theirs = (reached(before, part_of(before, "Grades")) | reached(before, teams)) - {teams}
    assert len(theirs) >= 9 and [name for name in theirs if after[name] != before[name]] == []
    for title, cells in (("Grades", "A1:I5"), ("Teams", "G1:J17")):
        was, now = (
            [(repr(cell.value), cell.font.strike) for row in book[title][cells] for cell in row]
            for book in (old, new)
        )
        assert was == now
    assert (new["Teams"]["G2"].value, new["Teams"]["B3"].comment.text.strip()) == (65, "Ask her")
    for tag in ("mergeCells", "conditionalFormatting", "extLst", "drawing", "legacyDrawing"):
        was, now = (tostring(fromstring(each[teams]).find(f"{{*}}{tag}")) for each in (before, after))
        assert was == now
    assert b"Grades!$A$1:$A$3" in after[teams]
    assert (new.active.title, list(new["Grades"].defined_names)) == ("Grades", ["Pass"])
    assert len(course.team_of()) == 17 and course.do("run")["status"] == "unchanged"


@needs_libreoffice
def test_a_save_by_libreoffice_is_no_addition(course):
    save_with_libreoffice(course)
    assert course.do("run")["status"] == "unchanged"
    course.do("rerun", "--team-size", 3)
    teams = list(course.team_of().values())
    assert teams == sorted(teams)
    assert_sound(course.out)


@needs_libreoffice
def test_libreoffice_shows_no_stale_result(course):
    save_as_excel(course, lambda book: book.add_worksheet("Grades").write("A1", "=Teams!A17", None, "Team 4"))
    course.do("rerun", "--team-size", 8)
    save_with_libreoffice(course)
    assert load_workbook(course.out, data_only=True)["Grades"]["A1"].value == course.values("Teams")[16][0]


@needs_libreoffice
def test_formulas_are_published_only_once_they_are_worked_out_for_these_teams(course):
    with course.opened() as book:
        book["Teams"]["G1"] = "Room"
        for line in range(2, 18):
            book["Teams"][f"G{line}"] = f'="Room of "&A{line}'
    save_with_libreoffice(course)
    course.do("rerun", "--team-size", 8)
    publishing = ("publish", "--to", "students.csv", "--columns", "Name, Room")
    assert "Open the workbook, save it" in course.refused(*publishing)
    save_with_libreoffice(course)
    for _ in range(2):
        course.do(*publishing)
        assert {(team, room) for team, _, room in read_csv("students.csv")[1:]} == {
            (team, f"Room of {team}") for team in ("Team 1", "Team 2")
        }


def test_a_roster_of_formulas_keeps_its_results(course):
    def add_roster(book):
        roster = book.add_worksheet("Roster")
        roster.write("A1", "Name")
        for line, row in enumerate(CLASS[1:18], 1):
            roster.write_formula(line, 0, f'="{row[NAME]}"', None, row[NAME])

    save_as_excel(course, add_roster)
    course.do("run")
    assert len(course.team_of()) == 17 and course.do("run")["status"] == "unchanged"


def test_rewriting_adds_no_parts_or_formats(course):
    course.do("rerun")
    before = parts(course.out)
    course.do("rerun")
    after = parts(course.out)
    assert (after.keys(), after["xl/styles.xml"]) == (before.keys(), before["xl/styles.xml"])
    assert_sound(course.out)


def test_a_workbook_of_the_first_release_is_rewritten_soundly():
    course = opened("format-1-capstone")
    course.do("rerun")
    assert_sound(course.out)


def test_overwritten_text_does_not_linger_in_the_students_copy(course):
    copy, leaver = LocalCourse(course.rows), CLASS[1][NAME]
    copy.out = Path("students.xlsx")
    course.do("publish", "--to", copy.out)
    save_as_excel(copy)
    course.drop(leaver)
    course.do("publish", "--to", copy.out)
    assert copy.team_of() == course.team_of()
    assert not any(leaver.encode() in data for data in parts(copy.out).values())


def test_a_filled_formula_outlasts_its_first_cell_and_its_chain(course):
    package, first = parts(course.out), course.values("Teams")[1][1]
    name = part_of(package, "Teams")
    xml = re.sub(
        r'<c r="A2".*?</c>',
        '<c r="A2" t="str"><f t="shared" ref="A2:A3" si="0">K2</f><v>1</v></c>',
        package[name].decode(),
    )
    xml = re.sub(r'<c r="A3".*?</c>', '<c t="str"><f t="shared" si="0"/><v>Team 1</v></c>', xml)
    chain = (
        b'<Relationship Id="c" Type="http://example.com/calcChain" Target="calcChain.xml"/></Relationships>'
    )
    relations = package["xl/_rels/workbook.xml.rels"].replace(b"</Relationships>", chain)
    replace_parts(
        course.out, {name: xml, "xl/_rels/workbook.xml.rels": relations, "xl/calcChain.xml": "<calcChain/>"}
    )
    course.do("run")
    assert (course.team_of()[first], course.formula(2, 0)) == ("Team 1", "=K3")
    assert "xl/calcChain.xml" not in parts(course.out)


def test_text_stays_text_and_numbers_stay_numbers():
    values = ["=1+1", "007", " <a & b> ", "two\r\nlines", "名前", 0, 2.5, False]
    workbook = LocalWorkbook(None, Path("book.xlsx"))
    cells = [*map(Cell, values), Cell("bell\a"), Cell(float("nan")), Cell(0.5, Style(number="0%"))]
    workbook.write(workbook.read(OWNERS), [Page("Summary", [cells])])
    (row,) = load_workbook("book.xlsx")["Summary"]
    assert [cell.value for cell in row] == [*values, "bell", None, 0.5]
    assert (row[0].data_type, row[0].quotePrefix, row[-1].number_format) == ("s", True, "0%")
