"""Uses a fresh shop through the official client. Arguments: a command or a URL, and the revision."""

import asyncio
import json
import sys

from mcp import Client, MCPError, StdioServerParameters
from mcp.types import CallToolResult, ElicitRequestParams, ElicitResult

OLD = "2025-11-25"


def text(result: CallToolResult) -> str:
    return result.content[0].text


async def use(target: str, revision: str) -> None:
    server = target if target.startswith("http://") else StdioServerParameters(command=target)
    answers = [ElicitResult(action="decline"), ElicitResult(action="accept", content={"approve": True})]
    questions: list[str] = []

    async def ask(_context: object, question: ElicitRequestParams) -> ElicitResult:
        questions.append(question.message)
        return answers.pop(0)

    mode = "legacy" if revision == OLD else "auto"
    async with Client(server, mode=mode, elicitation_callback=ask, read_timeout_seconds=60) as client:
        assert client.protocol_version == revision
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools["search_orders"].annotations.read_only_hint

        async def refunded() -> list[str]:
            found = await client.call_tool("search_orders", {"email": "ada@example.com", "status": "refunded"})
            orders = found.structured_content["result"] if revision == OLD else found.structured_content
            assert orders == json.loads(text(found).splitlines()[0])
            return [order["order_id"] for order in orders]

        customer = await client.call_tool("get_customer", {"email": "ada@example.com"})
        assert customer.structured_content["email"] == "ada@example.com"

        bad = await client.call_tool("search_orders", {"email": "ada@example.com", "limit": "lots"})
        assert bad.is_error and "- limit:" in text(bad), bad

        try:
            await client.call_tool("search_order", {})
        except MCPError as error:
            assert error.code == -32602 and "search_orders" in error.message, error
        else:
            raise AssertionError("an unknown tool was answered")

        refund = {"order_id": "ORD-1001", "reason": "It arrived broken."}
        declined = await client.call_tool("refund_order", refund)
        assert declined.is_error and text(declined).startswith("DECLINED"), declined
        assert "ORD-1001" not in await refunded()

        accepted = await client.call_tool("refund_order", refund)
        assert not accepted.is_error, accepted
        assert "ORD-1001" in await refunded()

        assert "Already done" in text(await client.call_tool("refund_order", refund))
        asked = "Refund 45.00 EUR to Ada (ada@example.com) for ORD-1001?"
        assert len(questions) == 2 and all(asked in question for question in questions), questions


asyncio.run(use(*sys.argv[1:]))
