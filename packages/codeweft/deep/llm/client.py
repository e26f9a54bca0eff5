"""Making calls: a few at a time, under a ceiling of tokens, and with a count of what they cost."""

import asyncio
import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import msgspec

from codeweft.deep.llm.endpoint import Endpoint
from codeweft.deep.llm.prompts import SYSTEM, BadReplyError, Call, parsed, tokens_in
from codeweft.deep.llm.providers import Provider, RequestError, Schema, TooLongError, provider_for
from codeweft.index.progress import Progress, Report
from codeweft_model.errors import CodeweftError

MIN_CONTEXT = 2_048
_MAX_REPLY = 8_192  # tokens; a model that reasons spends most of them unseen
_MAX_FAILURES_IN_A_ROW = 5
_USUAL_TEXT = "word " * 25


class Limits(NamedTuple):
    ceiling: int
    context: int
    concurrency: int


class Spending(msgspec.Struct, rename="camel"):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    estimated: bool = False  # in a dry run, or where the server did not count
    files: dict[str, int] = {}  # how many calls held the source of each
    failed: dict[str, str] = {}  # the reason, by item

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class Client:
    """The dry-run client: it counts each call, and replies with filler of typical length."""

    def __init__(self, limits: Limits) -> None:
        self.spending = Spending()
        self.limits = limits

    @property
    def reply_room(self) -> int:
        return min(self.limits.context // 4, _MAX_REPLY)

    @property
    def prompt_room(self) -> int:
        return self.limits.context - self.reply_room

    def ask(self, stage: str, plan: Callable[[], Iterable[Call]]) -> None:
        """`plan` returns the calls that have no response yet."""
        for call in list(plan()):
            self._count(call, None, None, _usual_tokens(call))
            call.accept(_usual(call.schema))

    def _count(self, call: Call, sent: int | None, received: int | None, guess: int) -> None:
        spending = self.spending
        spending.calls += 1
        spending.input_tokens += call.tokens if sent is None else max(sent, 0)
        spending.output_tokens += guess if received is None else max(received, 0)
        spending.estimated |= sent is None or received is None
        for path in call.files:
            spending.files[path] = spending.files.get(path, 0) + 1


class _ProviderClient(Client):
    def __init__(
        self, endpoint: Endpoint, limits: Limits, report: Report, runner: asyncio.Runner
    ) -> None:
        super().__init__(limits)
        self._endpoint, self._report, self._runner = endpoint, report, runner
        self._provider: Provider | None = None  # a run with nothing to ask imports no SDK
        self._failures_in_a_row = 0
        self._overflowed = False

    def ask(self, stage: str, plan: Callable[[], Iterable[Call]]) -> None:
        while calls := deque(call for call in plan() if call.label not in self.spending.failed):
            self._overflowed = False
            self._runner.run(self._make_all(stage, calls))
            if not self._overflowed:
                return
            self.limits = self.limits._replace(context=max(self.limits.context // 2, MIN_CONTEXT))

    def close(self) -> None:
        if self._provider:
            self._runner.run(self._provider.close())

    async def _make_all(self, stage: str, calls: deque[Call]) -> None:
        total = len(calls)
        running: dict[asyncio.Task[None], int] = {}  # with the most that each can cost
        try:
            while running or (calls and not self._overflowed):
                done, used = total - len(calls) - len(running), self.spending.tokens
                self._report(Progress(f"{stage}: {done:,} of {total:,} calls, {used:,} tokens"))
                # The first goes alone, so that a refused key or a wrong model costs one request.
                width = self.limits.concurrency if self.spending.calls else 1
                while calls and len(running) < width and not self._overflowed:
                    if not (limit := self._reply_limit(calls[0], sum(running.values()))):
                        break
                    call = calls.popleft()
                    running[asyncio.create_task(self._make(call, limit))] = call.tokens + limit
                for task in (await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED))[0]:
                    del running[task]
                    task.result()
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    def _reply_limit(self, call: Call, promised: int) -> int:
        """The reply's token limit, or 0 if the call must wait to see what running calls cost."""
        left = self.limits.ceiling - self.spending.tokens - promised - call.tokens
        if left >= self.reply_room:
            return self.reply_room
        if promised:
            return 0
        if left < min(2 * _usual_tokens(call), self.reply_room):
            raise CodeweftError(
                f"the next call could pass the ceiling of {self.limits.ceiling:,} tokens. "
                "Run again to continue, or raise --token-ceiling."
            )
        return left

    async def _make(self, call: Call, limit: int) -> None:
        self._provider = self._provider or provider_for(self._endpoint)
        try:
            reply = await self._provider.complete(SYSTEM, call.prompt, call.schema, limit)
        except RequestError as error:
            self._note(call, error)
            return
        self._failures_in_a_row = 0
        self._count(call, reply.sent, reply.received, tokens_in(reply.text))
        try:
            if reply.fault:
                raise BadReplyError(reply.fault)
            call.accept(parsed(reply.text))
        except BadReplyError as error:
            self.spending.failed[call.label] = str(error)

    def _note(self, call: Call, error: RequestError) -> None:
        if isinstance(error, TooLongError) and self.limits.context > MIN_CONTEXT:
            self._overflowed = True
            return
        self.spending.failed[call.label] = str(error)
        self._failures_in_a_row += 1
        if self._failures_in_a_row == _MAX_FAILURES_IN_A_ROW:
            count = _MAX_FAILURES_IN_A_ROW
            raise CodeweftError(f"{count} requests in a row failed, the last with: {error}.")


@contextmanager
def calling(endpoint: Endpoint | None, limits: Limits, report: Report) -> Iterator[Client]:
    """Yield a client. Without an endpoint, it is the dry-run client."""
    if endpoint is None:
        yield Client(limits)
        return
    with asyncio.Runner() as runner:
        client = _ProviderClient(endpoint, limits, report, runner)
        try:
            yield client
        finally:
            client.close()


def _usual(schema: Schema) -> Any:
    if schema["type"] == "object":
        return {name: _usual(field) for name, field in schema["properties"].items()}
    return [_usual(schema["items"])] if schema["type"] == "array" else _USUAL_TEXT


def _usual_tokens(call: Call) -> int:
    return tokens_in(json.dumps(_usual(call.schema)))
