"""One request through an official SDK. Only this module needs the extra `deep`.

The SDKs retry rate limits and server errors themselves, and wait as long as the provider asks.
"""

import json
import os
import re
from abc import ABC, abstractmethod
from types import ModuleType
from typing import Any, NamedTuple

import msgspec

from codeweft.deep.llm.endpoint import KEY, Endpoint, without_key
from codeweft_model.errors import CodeweftError

Schema = dict[str, Any]

_RETRIES = 4
_PATIENCE, _CONNECTING = 600, 10  # seconds
_MAX_MESSAGE = 300
_TOO_LONG = re.compile(
    r"(?i)context[ _](?:length|size|window|limit)|prompt is too long|input tokens exceed"
    r"|request too large"  # for an account's tokens in a minute, so no wait would help
)
_NEWER_FIELDS = re.compile(r"(?i)response.format|output.(?:config|format)|schema|max_completion")
_CUT, _REFUSED = "the reply was cut short", "the model refused"


class RequestError(Exception):
    """One request failed, but others may succeed."""


class TooLongError(RequestError):
    """The request exceeds the model's context window."""


class Completion(NamedTuple):
    text: str
    fault: str  # why the text is of no use
    sent: int | None  # tokens, as the provider counts them
    received: int | None


class Provider(ABC):
    def __init__(self, endpoint: Endpoint, sdk: ModuleType, client: Any, **options: Any) -> None:
        self._endpoint = endpoint
        self._sdk = sdk
        self._takes_schemas = True
        self._client = client(
            api_key=endpoint.key,
            base_url=endpoint.url,
            max_retries=_RETRIES,
            timeout=sdk.Timeout(_PATIENCE, connect=_CONNECTING),
            # A redirect would take the code, and maybe the key, where the user did not say.
            http_client=sdk.DefaultAsyncHttpxClient(follow_redirects=False),
            **options,
        )

    async def complete(self, system: str, prompt: str, schema: Schema, limit: int) -> Completion:
        """Raise `CodeweftError` if every other request would fail too."""
        sdk, host, is_strict = self._sdk, self._endpoint.host, self._takes_schemas
        try:
            response = await self._send(system, prompt, schema if is_strict else None, limit)
        except sdk.APIStatusError as error:
            if is_strict and error.status_code in (400, 422) and _is_about_fields(error):
                self._takes_schemas = False  # an older model or server; the prompt has the form
                return await self.complete(system, prompt, schema, limit)
            raise self._explained(error) from None
        except sdk.APIError as error:
            cause = "it timed out" if isinstance(error, sdk.APITimeoutError) else error.__cause__
            raise CodeweftError(f"cannot reach {host}: {_quoted(cause or error)}.") from None
        try:
            return self._read(response.http_response.content)
        except (msgspec.MsgspecError, ValueError, RecursionError):
            raise RequestError(
                f"{host} does not answer as {self._endpoint.provider} does"
            ) from None

    async def close(self) -> None:
        await self._client.close()

    @abstractmethod
    async def _send(self, system: str, prompt: str, schema: Schema | None, limit: int) -> Any: ...

    @abstractmethod
    def _read(self, body: bytes) -> Completion:
        """The SDKs do not check what a server sends."""

    def _explained(self, error: Any) -> Exception:
        status, host = error.status_code, self._endpoint.host
        said = f"HTTP {status}: {_quoted(_message(error))}"
        if status == 401:  # its message may quote part of the key
            return CodeweftError(f"{host} refused the key (HTTP 401). Check {KEY}.")
        if status == 403:
            return CodeweftError(f"{host} refused the key ({said}). Check {KEY}.")
        if status == 413 or _TOO_LONG.search(_message(error)):
            return TooLongError(said)
        if status in (402, 429):
            return CodeweftError(f"{host} takes no more requests for now ({said}).")
        if status in (404, 405) or status < 400:
            return CodeweftError(f"{host} answered {said}. Check --model and --base-url.")
        return RequestError(said)


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cache_creation_input_tokens: int | None = None  # `input_tokens` leaves out this and the next
    cache_read_input_tokens: int | None = None


class _Said(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Said
    finish_reason: str | None = None


class _Chat(msgspec.Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


class _OpenAI(Provider):
    def __init__(self, endpoint: Endpoint) -> None:
        import openai

        super().__init__(endpoint, openai, openai.AsyncOpenAI)

    async def _send(self, system: str, prompt: str, schema: Schema | None, limit: int) -> Any:
        strict = {"name": "reply", "strict": True, "schema": schema}
        form = {"type": "json_schema", "json_schema": strict}
        newer = {"response_format": form, "max_completion_tokens": limit}
        return await self._client.chat.completions.with_raw_response.create(
            model=self._endpoint.model,
            messages=[{"role": "system", "content": system}, {"role": "user", "content": prompt}],
            **(newer if schema else {"max_tokens": limit}),
        )

    def _read(self, body: bytes) -> Completion:
        chat = msgspec.json.decode(body, type=_Chat)
        choice, *_ = chat.choices
        faults = {"length": _CUT, "content_filter": _REFUSED}
        fault = _REFUSED if choice.message.refusal else faults.get(choice.finish_reason or "", "")
        usage = chat.usage or _Usage()
        text = choice.message.content or ""
        return Completion(text, fault, usage.prompt_tokens, usage.completion_tokens)


class _Block(msgspec.Struct):
    type: str
    text: str = ""


class _Message(msgspec.Struct):
    content: list[_Block]
    stop_reason: str | None = None
    usage: _Usage | None = None


class _Anthropic(Provider):
    def __init__(self, endpoint: Endpoint) -> None:
        import anthropic

        super().__init__(endpoint, anthropic, anthropic.AsyncAnthropic, open_telemetry=False)

    async def _send(self, system: str, prompt: str, schema: Schema | None, limit: int) -> Any:
        newer = {"output_config": {"format": {"type": "json_schema", "schema": schema}}}
        return await self._client.messages.with_raw_response.create(
            model=self._endpoint.model,
            system=system,
            messages=[{"role": "user", "content": prompt}],
            max_tokens=limit,
            **(newer if schema else {}),
        )

    def _read(self, body: bytes) -> Completion:
        message = msgspec.json.decode(body, type=_Message)
        faults = {"max_tokens": _CUT, "model_context_window_exceeded": _CUT, "refusal": _REFUSED}
        text = "".join(block.text for block in message.content if block.type == "text")
        usage, fault = message.usage or _Usage(), faults.get(message.stop_reason or "", "")
        cached = (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)
        sent = None if usage.input_tokens is None else usage.input_tokens + cached
        return Completion(text, fault, sent, usage.output_tokens)


def provider_for(endpoint: Endpoint) -> Provider:
    """The SDKs' variables are hidden meanwhile, since they add headers meant for another host."""
    theirs = [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]
    hidden = {name: os.environ.pop(name) for name in theirs}
    try:
        return _OpenAI(endpoint) if endpoint.provider == "openai" else _Anthropic(endpoint)
    finally:
        os.environ.update(hidden)


def _is_about_fields(error: Any) -> bool:
    return bool(_NEWER_FIELDS.search(_message(error))) and not _TOO_LONG.search(_message(error))


def _message(error: Any) -> str:
    said = error.body
    for name in ("error", "message"):
        said = said.get(name, said) if isinstance(said, dict) else said
    return said if isinstance(said, str) else json.dumps(said)


def _quoted(said: object) -> str:
    return without_key(" ".join(str(said).split()))[:_MAX_MESSAGE].rstrip(".")
