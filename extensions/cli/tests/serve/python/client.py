"""Uses server.py through `toolcheck serve`. Arguments: a scenario, toolcheck's path, and an empty folder."""

import asyncio
import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp.types import CallToolResult, ElicitRequestParams, ElicitResult

SCENARIO, TOOLCHECK, FOLDER = sys.argv[1:]
SERVER = [sys.executable, str(Path(__file__).with_name("server.py")), FOLDER]
# Answers the first request as a server of 2025-11-25 would, so that the rest are in that revision.
AS_OLD = r"""read -r line
case $line in
*server/discover*) exit ;;
*) { printf '%s\n' "$line"; cat; } | "$@" ;;
esac"""
OLD_SERVER = ["sh", "-c", AS_OLD, "sh", *SERVER]
SLIP = {"priority": "HIGH", "page_size": "3"}


def through_serve(server: list[str], *flags: str) -> StdioServerParameters:
    return StdioServerParameters(command=TOOLCHECK, args=["serve", "--mcp", shlex.join(server), *flags])


def text(result: CallToolResult) -> str:
    return result.content[0].text


def recorded(name: str) -> list[str]:
    path = Path(FOLDER, name)
    return path.read_text().splitlines() if path.exists() else []


def is_running(pid: str) -> bool:
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True, check=False).stdout
    return state.strip()[:1] not in ("", "Z")


async def until(condition: Callable[[], bool]) -> None:
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


async def guarded(server: list[str], mode: str) -> None:
    answers = [
        ElicitResult(action="decline"),
        ElicitResult(action="accept", content={"approve": True}),
        ElicitResult(action="accept", content={"name": "Ada"}),
    ]
    questions: list[str] = []
    before = recorded("tickets")

    async def ask(_context: object, question: ElicitRequestParams) -> ElicitResult:
        questions.append(question.message)
        return answers.pop(0)

    target = through_serve(server, "--confirm-writes", "--trust-hints")
    async with Client(target, mode=mode, elicitation_callback=ask, read_timeout_seconds=120) as client:
        assert client.protocol_version == ("2025-11-25" if mode == "legacy" else mode)
        assert text(await client.call_tool("find_tickets", SLIP)) == "3 high tickets"

        log = await client.call_tool("read_log", {})
        assert not log.is_error and log.meta["tool-runtime/cut"], log
        assert 1000 < len(text(log)) <= 16_000 and len(log.structured_content["result"]) <= 16_000
        assert questions == []

        declined = await client.call_tool("add_ticket", {"title": "Leak"})
        assert text(declined).startswith("DECLINED") and recorded("tickets") == before, declined
        assert text(await client.call_tool("add_ticket", {"title": "Leak"})) == "Added."
        assert recorded("tickets") == [*before, "Leak"]
        assert len(questions) == 2 and all("add_ticket" in it and "Leak" in it for it in questions), questions

        assert text(await client.call_tool("draft_reply", {})) == "Yours, Ada"
        assert questions[2] == "draft_reply asks:\n\nWho signs?", questions


async def guards() -> None:
    async with Client(StdioServerParameters(command=SERVER[0], args=SERVER[1:]), mode="legacy") as alone:
        assert (await alone.call_tool("find_tickets", SLIP)).is_error
        assert len(text(await alone.call_tool("read_log", {}))) > 300_000
    for server in (SERVER, OLD_SERVER):
        for mode in ("legacy", "2026-07-28"):
            await guarded(server, mode)


async def restart() -> None:
    async with Client(through_serve(SERVER), mode="legacy", read_timeout_seconds=120) as client:
        write = asyncio.create_task(client.call_tool("add_ticket", {"title": "Leak", "seconds": 600}))
        await until(lambda: recorded("tickets") == ["Leak"])
        killed = recorded("pids")[-1]
        os.kill(int(killed), signal.SIGKILL)
        assert text(await write).startswith("OUTCOME_UNKNOWN"), write.result()
        assert text(await client.call_tool("add_ticket", {"title": "Draught"})) == "Added."
        assert recorded("pids")[-1] != killed
    assert recorded("tickets") == ["Leak", "Draught"]


async def ended_by(stop: signal.Signals | None, *flags: str) -> int:
    # The server ignores SIGTERM, and has started a process that would not notice its stdin closing.
    script = 'trap "" TERM; sleep 600 & echo $! >> "$0/pids"; echo $$ >> "$0/pids"; "$@"; wait'
    command = [TOOLCHECK, "serve", "--mcp", shlex.join(["sh", "-c", script, FOLDER, *SERVER]), *flags]
    serve = await asyncio.create_subprocess_exec(*command, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    try:
        started = (await serve.stderr.readline()).decode()
        assert started.startswith("serving 4 tools on "), started
        assert [is_running(pid) for pid in recorded("pids")[-3:]] == [True] * 3
        if flags:
            async with Client(started.split()[-1]) as client:
                await client.list_tools()
                write = asyncio.create_task(client.call_tool("add_ticket", {"title": "Leak", "seconds": 1}))
                await until(lambda: recorded("tickets") == ["Leak"])
                serve.send_signal(stop)
                assert text(await write) == "Added."
        elif stop is None:
            serve.stdin.close()
        else:
            serve.send_signal(stop)
        await until(lambda: serve.returncode is not None and not any(map(is_running, recorded("pids"))))
        return serve.returncode
    finally:
        if serve.returncode is None:
            serve.kill()


async def endings() -> None:
    assert await ended_by(None) == 0
    assert await ended_by(signal.SIGTERM) == 0
    assert await ended_by(signal.SIGINT) == 0
    assert await ended_by(signal.SIGTERM, "--http", "0") == 0
    assert await ended_by(signal.SIGKILL) == -signal.SIGKILL


asyncio.run({"guards": guards, "restart": restart, "endings": endings}[SCENARIO]())
