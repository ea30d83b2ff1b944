"""An .xlsx file as its parts. One that is not edited is written back byte for byte."""

import io
import posixpath
from collections.abc import Sequence
from itertools import count
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

Element = Any  # lxml's, which unlike Python's own keeps the namespace prefixes that Excel depends on

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{SCHEMAS}/spreadsheetml/2006/main"
RELATED = f"{SCHEMAS}/officeDocument/2006/relationships"
RELATION_ID = f"{{{RELATED}}}id"
_TYPES = "[Content_Types].xml"
_NO_RELATIONS = f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships"/>'
_NO_TYPES = (
    f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/></Types>'
)
# For each kind of part that formbot adds, its name and the end of its content type.
_KINDS = {
    "officeDocument": ("xl/workbook.xml", "spreadsheetml.sheet.main"),
    "styles": ("xl/styles.xml", "spreadsheetml.styles"),
    "theme": ("xl/theme/theme{}.xml", "theme"),
    "worksheet": ("xl/worksheets/sheet{}.xml", "spreadsheetml.worksheet"),
    "drawing": ("xl/drawings/drawing{}.xml", "drawing"),
    "chart": ("xl/charts/chart{}.xml", "drawingml.chart"),
}


def parse(xml: bytes | str) -> Element:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True))


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def append(parent: Element, tag: str, /, **attributes: object) -> Element:
    """A new last child, in its parent's namespace."""
    qualified = f"{{{etree.QName(parent).namespace}}}{tag}"
    return etree.SubElement(parent, qualified, {name: str(value) for name, value in attributes.items()})


def child(parent: Element, tag: str, order: Sequence[str]) -> Element:
    """The child with that tag, made if need be. Excel refuses children that are out of their `order`."""
    found = parent.find(f"{{*}}{tag}")
    if found is None:
        earlier = order[: order.index(tag)]
        index = max((n + 1 for n, other in enumerate(parent) if name_of(other) in earlier), default=0)
        parent.insert(index, found := append(parent, tag))
    return found


def remove(element: Element) -> None:
    element.getparent().remove(element)


class Package:
    def __init__(self, data: bytes = b"") -> None:
        self._parts = {_TYPES: _NO_TYPES.encode()}
        self._edited: dict[str, Element] = {}
        if data:
            with ZipFile(io.BytesIO(data)) as archive:
                self._parts = {name: archive.read(name) for name in archive.namelist()}

    def read(self, name: str) -> bytes:
        if name in self._edited:
            return etree.tostring(self._edited[name], encoding="UTF-8", xml_declaration=True, standalone=True)
        return self._parts[name]

    def edit(self, name: str) -> Element:
        if name not in self._edited:
            self._edited[name] = parse(self._parts[name])
        return self._edited[name]

    def related(self, source: str, kind: str = "") -> dict[str, str]:
        """The parts that `source` refers to, by id. The package's own name is empty."""
        name = _relations_of(source)
        targets = {
            relation.get("Id"): posixpath.join("/", posixpath.dirname(source), relation.get("Target"))
            for relation in (parse(self.read(name)) if name in self._parts else ())
            if relation.get("Type").endswith(f"/{kind}") or not kind
        }
        parts = {id: posixpath.normpath(target).lstrip("/") for id, target in targets.items()}
        return {id: part for id, part in parts.items() if part in self._parts}

    def add(self, source: str, kind: str, xml: str | bytes) -> tuple[str, str]:
        """A new part that `source` refers to. Returns its id there, and its name."""
        pattern, content_type = _KINDS[kind]
        taken = {name.lower() for name in self._parts}
        name = next(name for name in map(pattern.format, count(1)) if name not in taken)
        self._parts[name] = xml.encode() if isinstance(xml, str) else xml
        full_type = f"application/vnd.openxmlformats-officedocument.{content_type}+xml"
        append(self.edit(_TYPES), "Override", PartName=f"/{name}", ContentType=full_type)

        self._parts.setdefault(_relations_of(source), _NO_RELATIONS.encode())
        relations = self.edit(_relations_of(source))
        ids = {relation.get("Id") for relation in relations}
        id = next(id for id in map("rId{}".format, count(1)) if id not in ids)
        target = posixpath.relpath(f"/{name}", f"/{posixpath.dirname(source)}")
        append(relations, "Relationship", Id=id, Type=f"{RELATED}/{kind}", Target=target)
        return id, name

    def drop(self, source: str, id: str) -> None:
        """Remove a reference, with the parts that only it led to."""
        before = self.reached_from("")
        for relation in self.edit(_relations_of(source)).xpath("*[@Id=$id]", id=id):
            remove(relation)
        for part in before - self.reached_from(""):
            for name in (part, _relations_of(part)):
                self._parts.pop(name, None)
                for override in self.edit(_TYPES).xpath("*[@PartName=$name]", name=f"/{name}"):
                    remove(override)
                self._edited.pop(name, None)

    def reached_from(self, source: str) -> set[str]:
        """The part, and all that it leads to."""
        reached, waiting = set(), [source]
        while waiting:
            if (part := waiting.pop()) not in reached:
                reached.add(part)
                waiting += self.related(part).values()
        return reached

    def saved(self) -> bytes:
        file = io.BytesIO()
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            for name in self._parts:
                archive.writestr(name, self.read(name))
        return file.getvalue()


def _relations_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")
