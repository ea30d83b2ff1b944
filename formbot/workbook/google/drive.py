"""What Drive knows: which spreadsheets are shared with formbot, and who else can open one."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from formbot.model.errors import FormbotError, TryLaterError
from formbot.workbook.base import Sharing
from formbot.workbook.google.client import DRIVE, Client, Json

# "Publish to the web" counts as sharing: it shows every tab, by default even those added later.
_ANY_FILE = {"supportsAllDrives": "true", "includePermissionsForView": "published"}


@dataclass(frozen=True)
class SharedFile:
    """Anyone can share a file with formbot, so being listed earns no trust. Addresses are lower-case."""

    id: str
    name: str
    owners: tuple[str, ...]  # empty in a shared drive, or where Google withholds the address
    shared_by: str  # empty if it came through a folder or a shared drive
    can_edit: bool
    drive_id: str  # the shared drive that holds it, if any
    modified: float | None = None  # a timestamp, which lags edits by minutes


def shared_spreadsheets(client: Client) -> list[SharedFile]:
    """Every spreadsheet that the account can open. For a signed-in user, that is their whole Drive."""
    params = {
        "q": "mimeType='application/vnd.google-apps.spreadsheet' and trashed=false",
        "corpora": "allDrives",
        "supportsAllDrives": "true",
        "includeItemsFromAllDrives": "true",
        "pageSize": 1000,
        "fields": "nextPageToken,files(id,name,driveId,modifiedTime,"
        "owners/emailAddress,sharingUser/emailAddress,capabilities/canEdit)",
    }
    # By id, since a file that changes meanwhile can be on two pages.
    files = {file["id"]: file for file in _listed(client, f"{DRIVE}/files", params, "files")}
    return [
        SharedFile(
            id,
            file.get("name", ""),
            _owners(file),
            _address(file.get("sharingUser", {})),
            file.get("capabilities", {}).get("canEdit", False),
            file.get("driveId", ""),
            _modified(file),
        )
        for id, file in files.items()
    ]


def sharing(client: Client, id: str) -> Sharing:
    """Never raises: teams do not depend on Drive."""
    file: Json = {}
    try:
        file = _file(client, id, "owners/emailAddress,permissions(type,domain)")
        # The file leaves them out in a shared drive, and for those who may not share it.
        params = _ANY_FILE | {"fields": "nextPageToken,permissions(type,domain)"}
        listed = _listed(client, f"{DRIVE}/files/{id}/permissions", params, "permissions")
        grants = file.get("permissions") or list(listed)
    except FormbotError as error:
        return Sharing(False, "", _owners(file), is_passing=isinstance(error, TryLaterError))
    domains = sorted({grant.get("domain", "your domain") for grant in grants if grant["type"] == "domain"})
    if any(grant["type"] == "anyone" for grant in grants):
        open_to = "anyone with the link"
    else:
        open_to = f"everyone at {' and '.join(domains)}" if domains else ""
    return Sharing(bool(grants), open_to, _owners(file))


def can_edit(client: Client, id: str) -> bool | None:
    """None if Drive cannot be asked."""
    try:
        return bool(_file(client, id, "capabilities/canEdit").get("capabilities", {}).get("canEdit"))
    except FormbotError:
        return None


def modified_time(client: Client, id: str) -> float | None:
    """None if Drive cannot be asked."""
    try:
        return _modified(_file(client, id, "modifiedTime"))
    except FormbotError:
        return None


def own_address(client: Client) -> str:
    return _address(client.get(f"{DRIVE}/about", {"fields": "user/emailAddress"}).get("user", {}))


def _file(client: Client, id: str, fields: str) -> Json:
    return client.get(f"{DRIVE}/files/{id}", _ANY_FILE | {"fields": fields})


def _listed(client: Client, url: str, params: Json, name: str) -> Iterator[Json]:
    while True:
        page = client.get(url, params)
        yield from page.get(name, ())
        if not page.get("nextPageToken"):
            return
        params = params | {"pageToken": page["nextPageToken"]}


def _modified(file: Json) -> float | None:
    return datetime.fromisoformat(file["modifiedTime"]).timestamp() if "modifiedTime" in file else None


def _address(user: Json) -> str:
    return str(user.get("emailAddress", "")).lower()


def _owners(file: Json) -> tuple[str, ...]:
    return tuple(filter(None, map(_address, file.get("owners", ()))))
