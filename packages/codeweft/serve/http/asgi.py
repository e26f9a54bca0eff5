"""The app, for those who run an ASGI server of their own."""

import logging
import os
from pathlib import Path

from starlette.types import ASGIApp

from codeweft.index.opening import resolve_root
from codeweft.serve.checkouts import BackgroundOptions, Listed
from codeweft.serve.http.app import App, Policy
from codeweft.workspace.access_token import Token
from codeweft_model.errors import UsageError


def asgi_app(
    *paths: str | os.PathLike[str],
    issuer: str | None = None,
    public_url: str | None = None,
    audience: str | None = None,
    lsp: bool = True,
    write_notes: bool = False,
    token: str | None = None,
) -> ASGIApp:
    """What `codeweft serve` runs, for some folders or `.weft` snapshots. It needs no lifespan.

    `public_url` is where it is mounted. Without an `issuer`, it answers only this machine, and
    only the bearer of `token`. By default that is CODEWEFT_TOKEN, or a new one that is logged.
    """
    if not paths:
        raise UsageError("give at least one folder or snapshot to serve")
    checkouts = Listed([resolve_root(Path(each)) for each in paths], BackgroundOptions(lsp))
    own = Token(token) if token or not issuer else None
    app = App(checkouts, Policy(issuer, public_url, audience, write_notes=write_notes, token=own))
    if own and own.is_new:
        logging.getLogger("codeweft").warning("serving the bearer of token=%s", own.text)
    checkouts.start()
    return app
