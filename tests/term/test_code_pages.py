"""A guessed code page is named in Checks, with the names that depend on it."""

from pathlib import Path

import pytest

from tests.course import LocalCourse

PLAIN = ["Ann Lee", "Bob Wu", "Cy Aho", "Di Boyd"]
POLISH = ["Łukasz Wiśniewski", "Małgorzata Dąbrowska", "Paweł Kamiński", "Grażyna Zając"]


def guesses(file, names, encoding):
    course = LocalCourse([["Name"], *([name] for name in PLAIN)])
    Path(file).write_bytes("\n".join(["Name,Uwagi", *(f"{name},żółć" for name in names)]).encode(encoding))
    checks = course.do("run", *(["--roster", file] if file == "roster.csv" else []))["checks"]
    return [check for check in checks if "encoded" in check["problem"]]


@pytest.mark.parametrize("file", ["class.csv", "roster.csv"])
def test_checks_names_the_code_page_and_the_names_to_look_at(file):
    (guess,) = guesses(file, PLAIN + POLISH, "cp1250")
    assert (guess["place"], guess["done"]) == (file, "Read it as windows-1250.")
    assert [name for name in PLAIN + POLISH if name in guess["problem"]] == POLISH


@pytest.mark.parametrize(("names", "encoding"), [(POLISH, "utf-8"), (POLISH, "utf-16"), (PLAIN, "cp1250")])
def test_nothing_is_said_where_no_name_depends_on_a_guess(names, encoding):
    assert guesses("class.csv", names, encoding) == []
