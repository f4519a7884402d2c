"""Judges the requests on stdin with the vendors' packages, and prints their number.

The one argument is the folder of MCP's schemas. Nothing here opens a connection.
"""

import json
import re
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import anthropic
import botocore.session
import botocore.validate
import jsonschema
import ollama
from google.ai.generativelanguage_v1beta import FunctionDeclaration
from google.genai import types as genai
from google.protobuf.json_format import ParseError
from openai.types import chat, responses
from pydantic import TypeAdapter

Json = Any
NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")
REFUSALS = (
    AssertionError,
    ValueError,
    ParseError,
    jsonschema.ValidationError,
    re.error,
)
adapter = cache(TypeAdapter)


def drain(value: Json) -> Json:
    """Pydantic checks an `Iterable` only as it is read."""
    if isinstance(value, dict):
        return {key: drain(item) for key, item in value.items()}
    if isinstance(value, (list, Iterator)):
        return [drain(item) for item in value]
    return value


def typed(kind: Any, value: Json) -> Json:
    return drain(adapter(kind).validate_python(value))


def exact(kind: Any, value: Json) -> None:
    """A key that the vendor's type does not know is dropped, so nothing may change."""
    assert typed(kind, value) == value, value


def nodes(schema: Json) -> Iterator[Json]:
    yield schema
    inside = [*schema.get("properties", {}).values(), *schema.get("anyOf", [])]
    for child in inside + ([schema["items"]] if "items" in schema else []):
        yield from nodes(child)


def compile_patterns(schema: Json) -> None:
    """OpenAI is reported to compile each pattern with Python's `re`."""
    for node in nodes(schema):
        re.compile(node.get("pattern", ""))


def openai_chat(tools: Json, messages: Json) -> None:
    for tool in tools:
        exact(chat.ChatCompletionFunctionToolParam, tool)
        assert NAME.fullmatch(tool["function"]["name"])
        assert len(tool["function"]["description"]) <= 1024
        compile_patterns(tool["function"]["parameters"])
    for message in messages:
        check = typed if message["role"] == "assistant" else exact
        check(chat.ChatCompletionMessageParam, message)


def llama_cpp(tools: Json, messages: Json) -> None:
    for tool in tools:
        exact(chat.ChatCompletionFunctionToolParam, tool)
    openai_chat([], messages)


def openai_responses(tools: Json, messages: Json) -> None:
    for tool in tools:
        exact(responses.ToolParam, tool)
        compile_patterns(tool.get("parameters", {}))
    for message in messages:
        exact(responses.ResponseInputItemParam, message)


def claude(tools: Json, messages: Json) -> None:
    for tool in tools:
        exact(anthropic.types.ToolUnionParam, tool)
        assert NAME.fullmatch(tool["name"])
        schema = tool.get("input_schema", {})
        for node in nodes(schema):
            for name in node.get("properties", {}):
                assert re.fullmatch(r"[\w.-]{1,64}", name, re.ASCII), name
        if tool.get("strict"):
            for node in nodes(schema):
                assert "$ref" not in node
                # These are legal, but the package rewrites them.
                node.pop("pattern", None)
                node.pop("default", None)
                if "enum" in node:
                    node.pop("type")
            assert anthropic.transform_schema(schema) == schema, schema
    for message in messages:
        exact(anthropic.types.MessageParam, message)


def gemini(tools: Json, messages: Json) -> None:
    for tool in tools:
        genai.Tool.model_validate(tool)
        for function in tool["functionDeclarations"]:
            FunctionDeclaration.from_json(json.dumps(function))
            assert NAME.fullmatch(function["name"])
            for node in nodes(function.get("parameters", {})):
                assert node.get("type") != "ARRAY" or "items" in node
                assert "anyOf" not in node or len(node) == 1
                assert all(map(str.isidentifier, node.get("properties", {})))
    for message in messages:
        genai.Content.model_validate_json(json.dumps(message))


@cache
def converse() -> Any:
    service = botocore.session.get_session().get_service_model("bedrock-runtime")
    return service.operation_model("Converse").input_shape


def bedrock(tools: Json, messages: Json) -> None:
    request = {"modelId": "m", "toolConfig": {"tools": tools}, "messages": messages}
    report = botocore.validate.ParamValidator().validate(request, converse())
    assert not report.has_errors(), report.generate_report()
    assert all(NAME.fullmatch(tool["toolSpec"]["name"]) for tool in tools)


def local(tools: Json, messages: Json) -> None:
    kept = {"type", "description", "enum", "anyOf", "items", "properties", "required"}
    for tool in tools:
        ollama.Tool.model_validate(tool)
        assert all(set(node) <= kept for node in nodes(tool["function"]["parameters"]))
    for message in messages:
        images = [{"value": image} for image in message.get("images", [])]
        ollama.Message.model_validate({**message, "images": images})


@cache
def definition(name: str) -> list[Any]:
    """A validator for each revision."""
    specs = [json.loads(path.read_text()) for path in Path(sys.argv[1]).glob("*.json")]
    assert len(specs) == 2
    return [
        jsonschema.Draft202012Validator({**spec, "$ref": f"#/$defs/{name}"})
        for spec in specs
    ]


def mcp(tools: Json, messages: Json) -> None:
    parts = [("Tool", tool) for tool in tools]
    for message in messages:
        parts.append(("JSONRPCMessage", message))
        if "result" in message:
            parts.append(("CallToolResult", message["result"]))
    for name, value in parts:
        for validator in definition(name):
            validator.validate(value)


JUDGES: dict[str, Callable[[Json, Json], None]] = {
    "openai-chat": openai_chat,
    "openai-responses": openai_responses,
    "anthropic": claude,
    "gemini": gemini,
    "bedrock": bedrock,
    "ollama": local,
    "mcp": mcp,
    "llama-cpp": llama_cpp,
}


def refusal(name: str, tools: Json, messages: Json) -> str | None:
    try:
        JUDGES[name.removesuffix("-strict")](tools, messages)
    except REFUSALS as error:
        return f"{name}: {error!r:.600} in {json.dumps(tools):.200}"
    return None


def holding(schema: Json, kind: str = "object") -> Json:
    return {"type": kind, "properties": {"a": schema}}


def show_that_each_judge_refuses() -> None:
    tool = {"name": "f", "description": "d"}
    bounded = holding({"type": "integer", "minimum": 0})
    closed = {**bounded, "additionalProperties": False}
    constant = holding({"type": "STRING", "const": "x"}, "OBJECT")
    spec = {"toolSpec": {**tool, "inputSchema": {"json": bounded}}}
    bad_tools = {
        "openai-chat": tool,
        "llama-cpp": tool,
        "openai-responses": {"type": "function", "function": tool},
        "anthropic": {**tool, "strict": True, "input_schema": closed},
        "gemini": {"functionDeclarations": [{**tool, "parameters": constant}]},
        "bedrock": {"toolSpec": {**spec["toolSpec"], "description": ""}},
        "ollama": {"type": "function", "function": {**tool, "parameters": bounded}},
        "mcp": {**tool, "inputSchema": holding(True)},
    }
    bad_messages = {
        "openai-chat": {"role": "tool", "content": "3"},
        "llama-cpp": {"role": "tool", "content": "3"},
        "openai-responses": {"type": "function_call_output", "call_id": "c"},
        "anthropic": {"role": "user", "content": [{"type": "tool_result"}]},
        "gemini": {"parts": [{"functionResponse": {"name": "f", "response": [3]}}]},
        "bedrock": {"role": "user", "content": [{"toolResult": {"content": []}}]},
        "ollama": {"role": "tool", "content": [3]},
        "mcp": {"jsonrpc": "2.0", "id": 1, "result": {"content": []}},
    }
    for name in JUDGES:
        tools = [spec] if name == "bedrock" else []
        assert refusal(name, tools, []) is None, name
        assert refusal(name, [bad_tools[name]], []), name
        assert refusal(name, tools, [bad_messages[name]]), name


def main() -> None:
    requests = json.load(sys.stdin)
    show_that_each_judge_refuses()
    verdicts = [refusal(r["format"], r["tools"], r["messages"]) for r in requests]
    refusals = [verdict for verdict in verdicts if verdict]
    print("\n".join(refusals[:20]) or len(requests))
    sys.exit(bool(refusals))


if __name__ == "__main__":
    main()
