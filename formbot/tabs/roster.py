"""The Roster tab: the class list, as an LMS exports it. formbot.people.roster reads it."""

from formbot.tabs.kind import InputKind

TAB = InputKind("Roster")
