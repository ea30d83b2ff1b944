"""The vocabulary files agree with each other and with the code."""

import re
import tomllib
from pathlib import Path

import pytest

import formbot

PACKAGE = Path(formbot.__file__).parent
LANGUAGES = {
    path.stem: tomllib.loads(path.read_text(encoding="utf-8"))
    for path in PACKAGE.glob("text/vocabulary/*.toml")
}


def test_the_code_uses_every_english_entry_and_no_other():
    code = "".join(path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py"))
    used = re.findall(r"\bvocabulary\.([A-Z_]+)\b", code) + re.findall(r'vocabulary\.table\("(\w+)"', code)
    assert {name.lower() for name in used} == LANGUAGES["en"].keys()


@pytest.mark.parametrize("language", sorted(LANGUAGES))
def test_a_language_has_no_entry_that_english_lacks(language):
    assert LANGUAGES[language].keys() <= LANGUAGES["en"].keys()
