"""An ordinary server of the official SDK. Its argument is a folder, where it records what it does."""

import asyncio
import os
import sys
from pathlib import Path
from typing import Annotated, Literal

from mcp.server.mcpserver import Elicit, MCPServer, Resolve
from mcp.types import ToolAnnotations
from pydantic import BaseModel

server = MCPServer("tickets", log_level="ERROR")
READS = ToolAnnotations(read_only_hint=True)


def record(name: str, line: object) -> None:
    with Path(sys.argv[1], name).open("a") as file:
        print(line, file=file)


@server.tool(annotations=READS)
def find_tickets(priority: Literal["low", "high"], page_size: int) -> str:
    """Find tickets."""
    return f"{page_size} {priority} tickets"


@server.tool(annotations=READS)
def read_log() -> str:
    """Read the whole log."""
    return "A line of the log.\n" * 20_000


@server.tool()
async def add_ticket(title: str, seconds: int = 0) -> str:
    """Add a ticket."""
    record("tickets", title)
    await asyncio.sleep(seconds)
    return "Added."


class Signature(BaseModel):
    name: str


def ask_name() -> Elicit[Signature]:
    return Elicit("Who signs?", Signature)


@server.tool(annotations=READS)
def draft_reply(signature: Annotated[Signature, Resolve(ask_name)]) -> str:
    """Draft a reply."""
    return f"Yours, {signature.name}"


record("pids", os.getpid())
server.run()
