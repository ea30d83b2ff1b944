"""Two ways to reach the fake: inside this process, and over loopback from another."""

import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import requests
import responses

from tests.fake_google.service import NoReply

JSON = "application/json; charset=UTF-8"


@contextmanager
def in_process(google):
    def reply(request):
        mock.calls.reset()  # it would keep every body
        try:
            status, body = google.handle(request.method, request.url, request.headers, request.body)
        except NoReply as error:
            raise (
                requests.ReadTimeout if error.args == ("timeout",) else requests.ConnectionError
            )() from None
        return status, {}, body

    with responses.RequestsMock(assert_all_requests_are_fired=False) as mock:
        for verb in ("GET", "POST"):
            mock.add_callback(verb, re.compile(r"https://\w+\.googleapis\.com/.*"), reply, content_type=JSON)
        mock.add_passthru("http://127.0.0.1")
        yield


@contextmanager
def on_loopback(google):
    """Yields the port. The first step of a request's path is the host that it was meant for."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            length = int(self.headers.get("Content-Length", 0))
            sent = self.rfile.read(length)
            if len(sent) < length:
                return  # the sender was killed
            # A timeout closes the connection too, so that no test waits for one.
            with suppress(NoReply, ConnectionError):
                status, body = google.handle(self.command, f"https:/{self.path}", self.headers, sent)
                self.send_response(status)
                self.send_header("Content-Type", JSON)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

        do_POST = do_GET

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
