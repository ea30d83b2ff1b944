import json
import os
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.fake_google.service import Clock, FakeGoogle
from tests.fake_google.transports import in_process, on_loopback


@pytest.fixture
def google(tmp_path, monkeypatch):
    """The fake, in this process, with the bot's key in FORMBOT_CREDENTIALS.

    Waits between tries pass on `google.clock`, so they take no time and the quota refills.
    """
    fake = FakeGoogle(Clock())
    simulated = SimpleNamespace(sleep=fake.clock.sleep)
    monkeypatch.setattr("formbot.workbook.google.client.time", simulated)
    monkeypatch.setattr("google.auth._exponential_backoff.time", simulated)
    monkeypatch.setenv("FORMBOT_CREDENTIALS", _key_file(fake, tmp_path))
    with in_process(fake):
        yield fake


@pytest.fixture
def google_server(tmp_path, own_folders):
    with served(tmp_path) as fake:
        yield fake


@contextmanager
def served(folder):
    """The fake on loopback, with the real clock and no quota. Give commands `env=fake.env`."""
    fake = FakeGoogle(time.monotonic)
    fake.quota = None
    with on_loopback(fake) as port:
        paths = (str(Path(__file__).parent / "site"), os.environ.get("PYTHONPATH"))
        fake.env = os.environ | {
            "FAKE_GOOGLE_PORT": str(port),
            "FORMBOT_CREDENTIALS": _key_file(fake, folder),
            "PYTHONPATH": os.pathsep.join(filter(None, paths)),
        }
        yield fake


def _key_file(fake, folder):
    path = folder / "bot-key.json"
    path.write_text(json.dumps(fake.key()), encoding="utf-8")
    return str(path)
