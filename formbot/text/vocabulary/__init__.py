"""The words that formbot knows, from a file for each language. `vocabulary.NAME` is the entry `name`."""

import tomllib
from importlib.resources import files

from formbot.text.cues import Cue

_FILES = sorted((file for file in files(__name__).iterdir() if file.name.endswith(".toml")), key=str)
_LANGUAGES = [tomllib.loads(file.read_text(encoding="utf-8")) for file in _FILES]


def _merged(tables: list[dict[str, object]]) -> dict[str, Cue]:
    phrases: dict[str, list[str]] = {}
    for table in tables:
        for key, entry in table.items():
            if isinstance(entry, str):
                phrases.setdefault(key, []).append(entry)
    return {key: Cue(",".join(entries)) for key, entries in phrases.items()}


_ENTRIES = {key.upper(): cue for key, cue in _merged(_LANGUAGES).items()}


def __getattr__(name: str) -> Cue:
    if name not in _ENTRIES:
        raise AttributeError(name)
    return _ENTRIES[name]


def table(name: str) -> dict[str, Cue]:
    """The entries under a heading, such as [zones]."""
    return _merged([language.get(name, {}) for language in _LANGUAGES])


def is_yes_or_no(answer: str) -> bool:
    return _ENTRIES["YES"].equals(answer) or _ENTRIES["NO"].equals(answer)
