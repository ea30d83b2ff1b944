"""The words that formbot knows, from a file for each language. `vocabulary.NAME` is the entry `name`."""

import tomllib
from importlib.resources import files

from formbot.text.cues import Cue

# English first, since it gives the entries their order.
_FILES = sorted(files(__name__).iterdir(), key=lambda file: (file.name != "en.toml", file.name))
_LANGUAGES = {
    file.name.removesuffix(".toml"): tomllib.loads(file.read_text(encoding="utf-8"))
    for file in _FILES
    if file.name.endswith(".toml")
}


def table(*headings: str, language: str = "") -> dict[str, Cue]:
    """The entries under these headings, such as [zones], or else under none. By default, in all languages."""
    phrases: dict[str, list[str]] = {}
    for words in [_LANGUAGES[language]] if language else _LANGUAGES.values():
        for entries in [words.get(heading, {}) for heading in headings] or [words]:
            for key in (key for key in entries if isinstance(entries[key], str)):
                phrases.setdefault(key, []).append(entries[key])
    return {key: Cue(",".join(entries)) for key, entries in phrases.items()}


def languages_with(heading: str) -> list[str]:
    return [language for language, words in _LANGUAGES.items() if heading in words]


_ENTRIES = {key.upper(): cue for key, cue in table().items()}


def __getattr__(name: str) -> Cue:
    if name not in _ENTRIES:
        raise AttributeError(name)
    return _ENTRIES[name]


def is_yes_or_no(answer: str) -> bool:
    return _ENTRIES["YES"].equals(answer) or _ENTRIES["NO"].equals(answer)
