"""A stateful stand-in for Google's Sheets, Drive and token endpoints, at the level of HTTP.

    def test_something(google):              # or google_server, to start the real command
        book = google.create(rows)           # shared with the bot as Editor
        run(book.url)
        book["Teams"].set("A2", "Team 3")    # as a person would
        assert book["Teams"].values()[1][0] == "Team 3"
        assert len(google.writes) == 1

model.py is what a person can do to a spreadsheet; service.py has the log, faults and quota.
"""

from tests.fake_google.model import Spreadsheet, Tab
from tests.fake_google.service import BOT, OWNER, Call, Clock, FakeGoogle

__all__ = ["BOT", "OWNER", "Call", "Clock", "FakeGoogle", "Spreadsheet", "Tab"]
