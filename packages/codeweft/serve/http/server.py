"""Run the app on uvicorn, until a signal ends it."""

import logging
import os
import signal
import socket
import time
from urllib.parse import quote

import uvicorn
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from codeweft.serve.checkouts import Checkouts
from codeweft.serve.http.app import App, Policy
from codeweft.serve.http.guards.access import MCP
from codeweft.serve.http.guards.origins import is_loopback
from codeweft.workspace.access_token import Token
from codeweft_model.errors import CodeweftError, UsageError

_log = logging.getLogger("codeweft")

_BACKLOG = 1024


def serve(checkouts: Checkouts, policy: Policy, host: str, port: int) -> None:
    if not (is_loopback(host) or (policy.issuer and policy.public_url)):
        raise UsageError(
            f"{host} is not a loopback address, so others could reach it. "
            "Give --issuer and --public-url to require an issuer's tokens."
        )
    listener = _listening(host, port)
    own_url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    if policy.issuer and not policy.public_url:
        policy = policy._replace(public_url=own_url)
    if not policy.issuer:
        policy = policy._replace(token=Token())
    app = App(checkouts, policy)
    logging.basicConfig(format="codeweft: %(message)s", level=logging.WARNING)
    _log.setLevel(logging.INFO)
    settings = uvicorn.Config(
        _Logged(app),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,  # it would print the query, where a careless client puts its token
        proxy_headers=False,
        server_header=False,
        backlog=_BACKLOG,
        timeout_graceful_shutdown=int(policy.timeout) + 5,
    )
    server = uvicorn.Server(settings)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)  # uvicorn passes each on to these when it is done
    checkouts.start()
    token = policy.token
    told = f" to the bearer of token={token.text}" if token and token.is_new else ""
    _log.info("serving %s%s%s", own_url, MCP, told)
    server.run([listener])
    # A build may be in mid-transaction, which SQLite rolls back. Workers and language servers
    # end when their pipes to us close.
    os._exit(0)


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise CodeweftError(
            f"cannot listen on {host}, port {port}: {cause}. Choose another --host or --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


class _Logged:
    """One line for each request, with no header, query or body."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                path = quote(scope["path"], errors="replace")
                took = 1000 * (time.perf_counter() - started)
                _log.info("%s %.60s %d, %d ms", scope["method"], path, message["status"], took)
            await send(message)

        await self._app(scope, receive, sending)
