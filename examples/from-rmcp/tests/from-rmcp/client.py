"""Uses a fresh notebook through the official client. Arguments: the command, and the revision."""

import asyncio
import sys

from mcp import Client, StdioServerParameters
from mcp.types import ElicitRequestParams, ElicitResult

OLD = "2025-11-25"


async def use(command: str, revision: str) -> None:
    answers = [ElicitResult(action="decline"), ElicitResult(action="accept", content={"approve": True})]

    async def ask(_context: object, question: ElicitRequestParams) -> ElicitResult:
        assert "Trip" in question.message, question
        return answers.pop(0)

    server = StdioServerParameters(command=command)
    mode = "legacy" if revision == OLD else "auto"
    async with Client(server, mode=mode, elicitation_callback=ask, read_timeout_seconds=60) as client:
        assert client.protocol_version == revision
        tools = [tool.name for tool in (await client.list_tools()).tools]
        assert tools == ["add_note", "count_notes", "delete_note", "read_note", "search_notes"], tools
        assert [prompt.name for prompt in (await client.list_prompts()).prompts] == ["tidy"]
        assert "suggest" in (await client.get_prompt("tidy")).messages[0].content.text

        added = await client.call_tool("add_note", {"title": "Aquarium", "text": "Change the water."})
        assert not added.is_error, added
        found = await client.call_tool("search_notes", {"word": "water", "limit": "2"})
        titles = found.structured_content["result"] if revision == OLD else found.structured_content
        assert titles == ["Aquarium", "Bread"], found
        assert (await client.call_tool("read_note", {"title": "Tax"})).is_error

        [resource] = (await client.list_resources()).resources
        for left in ["Aquarium\nBread\nGarden\nTrip", "Aquarium\nBread\nGarden"]:
            await client.call_tool("delete_note", {"title": "Trip"})
            assert (await client.read_resource(resource.uri)).contents[0].text == left
        assert not answers


asyncio.run(use(*sys.argv[1:]))
