"""Serve the viewer on loopback. Each route is one call of the library."""

import errno
import os
import socket
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from codeweft.api import Repository
from codeweft.index.index import Index, generation_of
from codeweft.query.concepts import concepts
from codeweft.render.diagram import diagram
from codeweft.store.status_file import read_summary
from codeweft.viewer import answers
from codeweft.viewer.answers import shown
from codeweft.viewer.highlight import highlighted
from codeweft.viewer.page import page
from codeweft.workspace.access_token import Token, bearer
from codeweft.workspace.concept_pages import page_names, page_path
from codeweft.workspace.files.reading import stamp
from codeweft_model.errors import CodeweftError, UsageError

HOST = "127.0.0.1"
_USUAL_PORT = 7341
_HITS, _TOUR_STEPS = 20, 24
_SOURCE_TOKENS = 20_000
_NO_TOKEN = "This needs a token. Open the address that `codeweft viz` printed when it last started."
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}

_Question = Callable[[Mapping[str, str]], object]


def listen(port: int | None) -> socket.socket:
    """The usual port keeps bookmarks working. If none was asked for, another will do."""
    try:
        return socket.create_server((HOST, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        why = "it is in use" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
        raise CodeweftError(
            f"cannot serve on port {port}: {why}. Give another --port, or none to get a free one."
        ) from None


def serve(index: Index, title: str, listener: socket.socket, token: Token) -> None:
    """Until interrupted."""
    app = _application(index, title, listener.getsockname()[1], token)
    config = uvicorn.Config(app, log_level="error", lifespan="off", ws="none")
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _application(index: Index, title: str, port: int, token: Token) -> Starlette:
    questions, front = _questions(index), page(title)

    def answer(request: Request) -> Response:
        if not _is_from_here(request, port):
            return PlainTextResponse(f"Only http://{HOST}:{port}/ may use this viewer.", 403)
        if not token.matches(_offered(request)):
            return PlainTextResponse(_NO_TOKEN, 401, _HEADERS | {"WWW-Authenticate": "Bearer"})
        if (name := request.path_params.get("name")) is None:
            return HTMLResponse(front, headers=_HEADERS)
        if name not in questions:
            return PlainTextResponse("Not Found", 404)
        try:
            body = questions[name](request.query_params)
        except (CodeweftError, OSError) as error:
            status = 400 if isinstance(error, UsageError) else 503
            return PlainTextResponse(str(error), status, _HEADERS)
        return Response(msgspec.json.encode(body), 200, _HEADERS, "application/json")

    return Starlette(routes=[Route("/", answer), Route("/api/{name}", answer)])


def _offered(request: Request) -> str:
    """Never a cookie, which the browser would send to every other port of the machine too."""
    return bearer(request.headers.get("authorization", "")) or request.query_params.get("token", "")


def _is_from_here(request: Request, port: int) -> bool:
    """Another site can point its own name at loopback, or have the browser ask for it."""
    ours = {name + f":{port}" * (port != 80) for name in (HOST, "localhost")}
    host = request.headers.get("host", "").lower()
    return host in ours and request.headers.get("origin") in (None, f"http://{host}")


def _questions(index: Index) -> dict[str, _Question]:
    repository = Repository(index)

    def tour(asked: Mapping[str, str]) -> object:
        reply = repository.tour(asked.get("question", ""), limit=_TOUR_STEPS)
        return shown(reply, diagram(reply.result)) | {"uncovered": reply.result.uncovered}

    def path(asked: Mapping[str, str]) -> object:
        reply = repository.trace(asked.get("from", ""), asked.get("to") or " ")
        return shown(reply, diagram(reply.result)) | {"unmatched": reply.result.unmatched}

    def source(asked: Mapping[str, str]) -> object:
        excerpts = repository.source([asked.get("id", "")], budget=_SOURCE_TOKENS).result.excerpts
        return [highlighted(e.symbol.file or "", each) for e in excerpts[:1] for each in e.passages]

    return {
        "version": lambda _: _version(index),
        "files": lambda asked: answers.files(repository, index, "everything" in asked),
        "routes": lambda _: answers.routes(repository),
        "checks": lambda _: answers.checks(repository),
        "symbols": lambda asked: shown(repository.symbol_graph(asked.get("file", ""))),
        "search": lambda asked: shown(repository.lookup(asked.get("query", ""), limit=_HITS)),
        "concepts": lambda _: concepts(str(index.root)),
        "source": source,
        "tour": tour,
        "path": path,
    }


def _version(index: Index) -> str:
    """It changes with the files and pages, and as a process adds a language server's answers."""
    generation = index.read(generation_of)
    summary = read_summary(index.cache.folder)
    paths = (os.path.join(index.root, page_path(name)) for name in page_names(index.root))
    pages = hash(tuple(stamp(path, time.time_ns()) for path in paths))
    return f"{generation} {summary and (summary.edges, summary.settled)} {pages}"
