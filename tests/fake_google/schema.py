"""Hold requests to Google's own discovery documents, and apply field masks to replies."""

import json
import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

STATUSES = {
    400: "INVALID_ARGUMENT",
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    409: "ABORTED",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    503: "UNAVAILABLE",
}
_TYPES = {"string": (str,), "boolean": (bool,), "integer": (int,), "number": (int, float)}


class Refused(Exception):
    def __init__(self, message, code=400, **more):
        super().__init__(message)
        self.code = code
        self.error = {"code": code, "message": message, "status": STATUSES[code], **more}


@cache
def discovery(api):
    folder = Path(find_spec("googleapiclient").origin).parent / "discovery_cache" / "documents"
    return json.loads((folder / f"{api}.json").read_bytes())


def method(api, name):
    *resources, last = name.split(".")
    node = discovery(api)
    for resource in resources:
        node = node["resources"][resource]
    return node["methods"][last]


def check_query(api, name, query):
    known = discovery(api)["parameters"] | method(api, name).get("parameters", {})
    for key, values in query.items():
        if key not in known:
            raise Refused(
                f'Invalid JSON payload received. Unknown name "{key}": Cannot bind query parameter.'
            )
        allowed = (
            ("true", "false", "True", "False") if known[key]["type"] == "boolean" else known[key].get("enum")
        )
        if (allowed and values[0] not in allowed) or (len(values) > 1 and not known[key].get("repeated")):
            raise Refused(f"Invalid value at '{key}'")


def check_body(value, schema, schemas, at=""):
    if "$ref" in schema:
        schema = schemas[schema["$ref"]]
    kind = schema["type"]
    if value is None or kind == "any":
        return
    if kind == "object" and type(value) is dict:
        for name, part in value.items():
            if name not in schema["properties"]:
                raise Refused(
                    f"Invalid JSON payload received. Unknown name \"{name}\" at '{at}': Cannot find field."
                )
            check_body(part, schema["properties"][name], schemas, name)
    elif kind == "array" and type(value) is list:
        for part in value:
            check_body(part, schema["items"], schemas, at)
    elif (
        type(value) not in _TYPES.get(kind, ())
        or ("enum" in schema and value not in schema["enum"])
        or (schema.get("format") == "int32" and not -(2**31) <= value < 2**31)
    ):
        raise Refused(f"Invalid value at '{at}' ({kind}), {value!r}")


@cache
def parse_mask(text, api, root):
    """`a(b,c/d)` as nested dicts, checked against a schema. An empty dict takes all that is below it."""
    if not text:
        raise Refused("At least one field must be listed in 'fields'. (Use '*' to indicate all fields.)")
    tree = {}
    groups = [(tree, {"$ref": root})]
    node, schema = groups[-1]
    for token in re.findall(r"[\w*]+|[(),]", text):
        if token == "(":
            groups.append((node, schema))
        elif token == ")":
            groups.pop()
        elif token == ",":
            node, schema = groups[-1]
        elif token != "*":
            known = discovery(api)["schemas"].get(schema.get("items", schema).get("$ref"), schema)
            if token not in known.get("properties", {}):
                raise Refused(f"Invalid field selection {token}")
            node, schema = node.setdefault(token, {}), known["properties"][token]
    return tree


def masked(value, mask):
    if not mask:
        return value
    if isinstance(value, list):
        return [masked(part, mask) for part in value]
    return {name: masked(part, mask[name]) for name, part in value.items() if name in mask}


def patched(old, new, mask):
    """A copy of `old` in which each masked field is taken from `new`, or cleared if that lacks it."""
    if not mask:
        return new
    result = dict(old or {})
    for name, below in mask.items():
        result[name] = patched(result.get(name), (new or {}).get(name), below)
    return {name: value for name, value in result.items() if value is not None and value != {}}
