"""The health check: a small file that the service keeps fresh, and that another process can judge."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from formbot.service import log


def beat(path: Path, good_until: float, counts: Mapping[str, int]) -> None:
    draft = path.with_name(f"{path.name}.new")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.write_text(json.dumps({"good_until": good_until, **counts}), encoding="utf-8")
        draft.replace(path)
    except OSError as error:  # no reason to miss a deadline
        log.warning("no health file", problem=f"{path}: {error.strerror}. Choose another with --health-file.")


def clear(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def report(path: Path) -> dict[str, object]:
    try:
        counts = json.loads(path.read_bytes())
        healthy = time.time() < counts.pop("good_until")
    except (OSError, ValueError, KeyError):
        return {"healthy": False, "problem": f"No service is keeping {path}."}
    problem = {} if healthy else {"problem": "The service has died, or cannot reach Google. See its log."}
    return {"healthy": healthy, **problem, **counts}
