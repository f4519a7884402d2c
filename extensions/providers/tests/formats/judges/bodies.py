"""Judges the whole request bodies on stdin by the vendors' types, and prints their number.

Nothing here opens a connection.
"""

import json
import sys
from collections.abc import Callable

import botocore.validate
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from google.ai.generativelanguage_v1beta import GenerateContentRequest
from google.genai import types as genai
from ollama._types import ChatRequest
from openai.types.chat import completion_create_params
from openai.types.responses import response_create_params
from vendors import REFUSALS, Json, converse, exact, openai_chat


def chat(body: Json) -> None:
    # The model's own message may hold a server's extra keys, so it is judged apart.
    openai_chat([], body["messages"])
    kind = completion_create_params.CompletionCreateParamsNonStreaming
    exact(kind, {**body, "model": "m", "messages": []})


def responses(body: Json) -> None:
    kind = response_create_params.ResponseCreateParamsNonStreaming
    exact(kind, {**body, "model": "m"})


def claude(body: Json) -> None:
    exact(MessageCreateParamsNonStreaming, {**body, "model": "m", "max_tokens": 1})


def gemini(body: Json) -> None:
    GenerateContentRequest.from_json(json.dumps(body))
    genai.ToolConfig.model_validate(body.get("toolConfig", {}))


def bedrock(body: Json) -> None:
    request = {**body, "modelId": "m"}
    report = botocore.validate.ParamValidator().validate(request, converse())
    assert not report.has_errors(), report.generate_report()


def ollama(body: Json) -> None:
    assert set(body) <= set(ChatRequest.model_fields)
    messages = [
        {**message, "images": [{"value": image} for image in message.get("images", [])]}
        for message in body["messages"]
    ]
    ChatRequest.model_validate({**body, "model": "m", "messages": messages})


JUDGES: dict[str, Callable[[Json], None]] = {
    "openai-chat": chat,
    "llama-cpp": chat,
    "openai-responses": responses,
    "anthropic": claude,
    "gemini": gemini,
    "bedrock": bedrock,
    "ollama": ollama,
}


def refusal(name: str, body: Json) -> str | None:
    try:
        JUDGES[name.removesuffix("-strict")](body)
    except REFUSALS as error:
        return f"{name}: {error!r:.600} in {json.dumps(body):.200}"
    return None


def main() -> None:
    requests = json.load(sys.stdin)
    for request in {request["format"]: request for request in requests}.values():
        for wrong in ({"tool_choice": "always"}, {"toolConfig": {"mode": "ALWAYS"}}):
            assert refusal(request["format"], {**request["body"], **wrong}), request
    verdicts = [refusal(request["format"], request["body"]) for request in requests]
    refusals = [verdict for verdict in verdicts if verdict]
    print("\n".join(refusals[:20]) or len(requests))
    sys.exit(bool(refusals))


if __name__ == "__main__":
    main()
