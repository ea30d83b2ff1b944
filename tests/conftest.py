import gc
import os
import socket
from functools import cache
from pathlib import Path

import pytest
import typer.testing
from cryptography.hazmat.primitives import serialization
from hypothesis import settings

from tests.fake_google.fixtures import google, google_server  # noqa: F401
from tests.mail_server import smtp  # noqa: F401

# As the command does.
os.environ.setdefault("OMP_NUM_THREADS", "1")
gc.set_threshold(200_000, 50, 100)
# As in pyproject.toml, for the commands that tests run in processes of their own.
os.environ["PYTHONWARNINGS"] = "error:The comparisons could not be worked out"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

PUBLIC_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture
def shared_data():
    """The folder of public surveys and gradebooks, which is kept outside the repository."""
    if not PUBLIC_DATA.is_dir():
        pytest.skip("the public data is not beside this checkout")
    return PUBLIC_DATA


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Keeps tests away from the developer's key, settings and working folder."""
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith(("FORMBOT_SMTP", "FORMBOT_MAIL"))]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("FORMBOT_CREDENTIALS", raising=False)
    monkeypatch.setenv("FORMBOT_CONFIG", str(tmp_path / "config"))


@pytest.fixture(autouse=True, scope="session")
def built_once():
    """Checking the bot's key, and building the commands, would be a tenth of each run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(serialization, "load_pem_private_key", cache(serialization.load_pem_private_key))
        patch.setattr(typer.testing, "_get_command", cache(typer.testing._get_command))
        yield


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    """A second process would take longer to start than most tests' classes take to form."""
    monkeypatch.setattr("formbot.term.second_core.IS_AVAILABLE", False)


@pytest.fixture(autouse=True)
def loopback_only(request, monkeypatch):
    if request.node.get_closest_marker("live"):
        return

    def check(host):
        if host not in ("127.0.0.1", "::1", "localhost", None):
            pytest.fail(f"tests may reach only this machine, not {host}")

    real_connect, real_lookup = socket.socket.connect, socket.getaddrinfo

    def connect(self, address):
        if isinstance(address, tuple):
            check(address[0])
        return real_connect(self, address)

    def lookup(host, *args, **kwargs):
        check(host)
        return real_lookup(host, *args, **kwargs)

    monkeypatch.setattr(socket.socket, "connect", connect)
    monkeypatch.setattr(socket, "getaddrinfo", lookup)
