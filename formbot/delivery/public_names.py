"""What to call a student in front of the others. Ids turn up inside names and addresses."""

import re

from formbot.model.classroom import Student

_WORD = re.compile(r"[^\s,;:/|()\[\]<>]+")
_ADDRESS_OF_A_NAME = re.compile(
    r"[^\W\d_]{2,}(?:[._-][^\W\d_]+)*[._-][^\W\d_]{2,}"
)  # ana.li, not ali or s441
_LABEL = re.compile(r"(?i)\b(?:student |net ?)?(?:id|number|no\.)(?=\W+\w*\d)")
_EDGES = " ,;:/|-–—#"


def public_name(student: Student) -> str:
    """Their name without any id or, failing that, an address that is made from a name. It may be empty."""
    ids = {alias.removeprefix("id:") for alias in student.aliases if alias.startswith("id:")}
    ids |= {student.id.casefold()}
    login = student.email.partition("@")[0].casefold()
    is_capitalised, digits = not student.name.islower(), sum(map(str.isdigit, student.name))

    def kept(match: re.Match[str]) -> str:
        word, before = match[0], student.name[: match.start()].rstrip()
        # A login of letters alone shows by being set apart: "Ana Li (azli)".
        is_aside = word.islower() and is_capitalised and before.endswith(("(", "[", " -", "/", "|", ":"))
        is_login = word.casefold() in ids or (word.casefold() == login and word.islower())
        if "@" in word or is_aside or (is_login and not word.istitle()):
            return ""
        if word.isdecimal() and digits <= 2 and not is_login:  # "Student 7"
            return word
        return "-".join(part for part in word.split("-") if not any(map(str.isdigit, part)))

    name = re.sub(r"[(\[<]\W*[)\]>]", "", _WORD.sub(kept, _LABEL.sub("", student.name)))
    name = " ".join(name.split()).strip(_EDGES)
    if any(map(str.isalpha, name)):
        return name
    return student.email if _ADDRESS_OF_A_NAME.fullmatch(login) and login not in ids else ""
