"""Holds each recorded message to its own definition in MCP's schema, and prints the definitions used.

Arguments: the folder of schemas, and the revision.
"""

import json
import sys
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator

Message = dict[str, Any]

DEFINITIONS = {
    "elicitation/create": "ElicitRequest",
    "initialize": "InitializeResult",
    "server/discover": "DiscoverResult",
    "tools/call": "CallToolResult",
    "tools/list": "ListToolsResult",
}


def read(name: str) -> list[Message]:
    return [json.loads(line) for line in Path(name).read_text(encoding="utf-8").split("\n") if line]


def parts(message: Message, methods: dict[object, str]) -> dict[str, Message]:
    if "method" in message:
        return {DEFINITIONS[message["method"]]: message}
    if "error" in message:
        return {"JSONRPCErrorResponse": message}
    asks = message["result"].get("resultType") == "input_required"
    definition = "InputRequiredResult" if asks else DEFINITIONS[methods[message["id"]]]
    return {"JSONRPCResultResponse": message, definition: message["result"]}


def check(folder: str, revision: str) -> None:
    schema = json.loads(Path(folder, f"{revision}.json").read_bytes())
    methods = {request.get("id"): request["method"] for request in read("requests") if "method" in request}
    used = set()
    for message in read("messages"):
        for definition, part in parts(message, methods).items():
            validator = Draft202012Validator({**schema, "$ref": f"#/$defs/{definition}"})
            assert validator.is_valid(part), f"not a {definition}: {part}"
            used.add(definition)
    print(*sorted(used))


check(*sys.argv[1:])
