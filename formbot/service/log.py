"""The log: a JSON object on each line, with ids, counts and cell addresses, and no student data."""

import json
import logging
import traceback
from datetime import UTC, datetime
from pathlib import Path

from formbot.model.errors import FormbotError
from formbot.workbook.google.failures import InvalidRequestError

_logger = logging.getLogger("formbot")


def start() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter())
    logging.basicConfig(handlers=[handler], force=True)
    logging.captureWarnings(True)
    _logger.setLevel(logging.INFO)


def info(event: str, **fields: object) -> None:
    _logger.info(event, extra={"fields": fields})


def warning(event: str, **fields: object) -> None:
    _logger.warning(event, extra={"fields": fields})


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def describe(error: BaseException) -> str:
    """What may be logged of an error. A message that formbot did not write can quote a cell."""
    if isinstance(error, FormbotError) and not isinstance(error, InvalidRequestError):
        return error.for_logs()
    frames = traceback.extract_tb(error.__traceback__)[-6:]
    trail = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return f"{type(error).__name__} at {trail}"


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {"time": timestamp(record.created), "level": record.levelname.lower()}
        if record.name == _logger.name:
            line |= {"event": record.msg, **vars(record)["fields"]}
        else:  # a library's words are left out, for the same reason
            line |= {"event": "library", "source": f"{record.name}:{record.lineno}"}
            if record.exc_info and record.exc_info[1]:
                line["error"] = describe(record.exc_info[1])
        return json.dumps(line)
