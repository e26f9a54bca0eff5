"""The token that protects a local server from other users of the machine."""

import os
import re
import secrets

from codeweft_model.errors import UsageError

VARIABLE = "CODEWEFT_TOKEN"

_VALID = re.compile(r"[A-Za-z0-9._~+/=-]{16,}")


class Token:
    """The given token, or else the environment's, or else a new random one."""

    def __init__(self, given: str | None = None) -> None:
        chosen = given or os.environ.get(VARIABLE)
        if chosen and not _VALID.fullmatch(chosen):
            raise UsageError(
                f"{'the token' if given else VARIABLE} must be 16 or more letters, digits or "
                "._~+/=- signs. `openssl rand -hex 24` makes one."
            )
        self.is_new = not chosen
        self.text = chosen or secrets.token_hex(24)

    def matches(self, offered: str) -> bool:
        return offered.isascii() and secrets.compare_digest(offered, self.text)


def bearer(authorization: str) -> str | None:
    """The token in an `Authorization` header."""
    scheme, _, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None
