"""Put on PYTHONPATH by tests: sends a child process's Google requests to the fake, and allows no others."""

import os
import sys

from requests.adapters import HTTPAdapter

FAKE = f"http://127.0.0.1:{os.environ['FAKE_GOOGLE_PORT']}/"
real_send = HTTPAdapter.send


def send(self, request, **options):
    local = request.copy()
    local.url = request.url.replace("https://", FAKE, 1)
    response = real_send(self, local, **{**options, "proxies": {}})
    response.url = request.url
    return response


def loopback_only(event, args):
    if event == "socket.getaddrinfo":
        host = args[0]
    elif event == "socket.connect" and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    if host not in ("127.0.0.1", "::1", "localhost", None):
        raise RuntimeError(f"tests may reach only this machine, not {host}")


HTTPAdapter.send = send
sys.addaudithook(loopback_only)
