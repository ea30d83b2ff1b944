"""What a folder remembers: its classes, the deliveries asked for from it, and the files published into it."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from formbot.model.errors import UsageError

MEMORY = ".formbot.json"
DELIVERIES_KEPT = 100


@dataclass(frozen=True)
class KnownClass:
    source: str
    out: str = ""
    credentials: str = ""
    demo: bool = False

    def is_at(self, place: str) -> bool:
        """Whether `place` is this class's source or workbook, however the path is spelt."""
        own = {Path(path).resolve() for path in (self.source, self.out) if path}
        return bool(place) and Path(place).resolve() in own


def recall(folder: Path, topic: str) -> Any:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return json.loads((folder / MEMORY).read_bytes())[topic]
    return None


def note(folder: Path, topic: str, value: object) -> None:
    """A convenience only: a folder that cannot be written to just remembers nothing."""
    memory = {known: recall(folder, known) for known in ("classes", "published", "deliveries")}
    if memory[topic] != value:
        with suppress(OSError):
            (folder / MEMORY).write_text(json.dumps(memory | {topic: value}, indent=2), encoding="utf-8")


def asked_for(*more: str) -> list[str]:
    """The latest deliveries that commands run from this folder asked for, with `more` noted from now on."""
    asked = [*(recall(Path(), "deliveries") or ()), *more][-DELIVERIES_KEPT:]
    if more:
        note(Path(), "deliveries", asked)
    return asked


def known_classes() -> list[KnownClass]:
    with suppress(TypeError):
        classes = [KnownClass(**known) for known in recall(Path(), "classes") or ()]
        return [known for known in classes if "://" in known.source or Path(known.source).exists()]
    return []


def remember(run: KnownClass) -> None:
    # A new download that goes to the same workbook is the same class.
    others = [k for k in known_classes() if not (k.is_at(run.source) or k.is_at(run.out))]
    note(Path(), "classes", sorted((asdict(known) for known in (*others, run)), key=lambda k: k["source"]))


def last_class() -> KnownClass:
    classes = known_classes()
    classes = [known for known in classes if not known.demo] or classes
    if not classes:
        raise UsageError("No class has been run from this folder.", "Name its spreadsheet link or file.")
    if len(classes) > 1:
        listing = "".join(f"\n  {known.source}" for known in classes)
        raise UsageError(f"Several classes have been run from this folder. Name one:{listing}")
    return classes[0]
