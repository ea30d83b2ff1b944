"""Which spreadsheets the service may touch. Anyone can share a file with the bot, so that earns no trust."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from formbot.model.errors import UsageError
from formbot.workbook.google.address import spreadsheet_id
from formbot.workbook.google.client import Client
from formbot.workbook.google.drive import SharedFile, modified_time, shared_spreadsheets

_ADDRESS_OR_DOMAIN = r"(?:[^@\s*]+@)?[a-z0-9-]+(?:\.[a-z0-9-]+)+"
_SHARED_DRIVE = r"https://drive\.google\.com/drive/(?:u/\d+/)?folders/([\w-]+)\S*"
_OPEN_TO_ALL = ("gmail.com", "googlemail.com", "gserviceaccount.com", "appspot.gserviceaccount.com")


@dataclass(frozen=True)
class Scope:
    named: frozenset[str] = frozenset()  # spreadsheet ids
    people: frozenset[str] = frozenset()  # addresses and domains
    drives: frozenset[str] = frozenset()

    @classmethod
    def parse(cls, sources: Iterable[str], allow: Iterable[str]) -> Self:
        named, people, drives = set(), set(), set()
        for source in sources:
            if not (id := spreadsheet_id(source)):
                raise UsageError(
                    f"{source} is not a link to a Google spreadsheet.",
                    "Give a file to `formbot run`. Each address or domain needs an --allow of its own.",
                )
            named.add(id)
        for entry in re.findall(r"[^,\s]+", " ".join(allow)):
            person = entry.lower().removeprefix("@")
            if drive := re.fullmatch(_SHARED_DRIVE, entry):
                drives.add(drive[1])
            elif person in _OPEN_TO_ALL:
                raise UsageError(f"Anyone can get an address at {person}.", "Allow whole addresses there.")
            elif re.fullmatch(_ADDRESS_OR_DOMAIN, person):
                people.add(person)
            else:
                raise UsageError(
                    f'--allow cannot be "{entry}".',
                    "Give an address, a domain such as example.edu, or the link to a shared drive.",
                )
        if not (named or people or drives):
            raise UsageError(
                "Anyone can share a spreadsheet with the bot, so serve must be told whose to touch.",
                "Give --allow with an address or a domain, or name the spreadsheets by their links.",
            )
        return cls(frozenset(named), frozenset(people), frozenset(drives))

    @property
    def searches_drive(self) -> bool:
        return bool(self.people or self.drives)

    def allows(self, addresses: Iterable[str]) -> bool:
        """A domain matches whole: students often have addresses under the staff's domain."""
        return any({address, address.rpartition("@")[2]} & self.people for address in addresses)

    def objection(self, file: SharedFile) -> str:
        """Why the file is left alone, if it is. Who shared it counts only where no owner is shown."""
        if file.owners:
            if not self.allows(file.owners):
                return "its owner is not allowed"
        elif not (file.drive_id in self.drives or self.allows([file.shared_by])):
            return "it shows no owner, and neither who shared it nor its drive is allowed"
        return "" if file.can_edit else "the bot is not an Editor"


@dataclass(frozen=True)
class Found:
    modified: dict[str, float | None]  # for each spreadsheet to watch, when Drive says that it last changed
    ignored: dict[str, str]  # the others, with the reason


def discover(client: Client, scope: Scope) -> Found:
    """Asks only Drive, whose quota is far larger, and which shows no contents."""
    files = shared_spreadsheets(client) if scope.searches_drive else []
    objections = {file.id: scope.objection(file) for file in files if file.id not in scope.named}
    times = {file.id: file.modified for file in files}
    times |= {id: modified_time(client, id) for id in scope.named - times.keys()}
    watched = [*sorted(scope.named), *(id for id, objection in objections.items() if not objection)]
    return Found({id: times.get(id) for id in watched}, {id: why for id, why in objections.items() if why})
