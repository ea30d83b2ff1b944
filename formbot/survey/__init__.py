"""The survey that formbot suggests, as an Apps Script and as a simulated class."""
