"""Where the server may be reached, and from which pages."""

from ipaddress import ip_address
from urllib.parse import SplitResult, urlsplit

from starlette.requests import Request

from codeweft.serve.http.errors import RefusalError
from codeweft_model.errors import UsageError

_DEFAULT_PORTS = {"http": 80, "https": 443}


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_protected(url: str) -> bool:
    """Whether nobody on the way can read or alter what is sent there."""
    parts = _split(url)
    return bool(parts.hostname) and (
        parts.scheme == "https" or (parts.scheme == "http" and is_loopback(parts.hostname))
    )


def require_protected(what: str, url: str) -> None:
    is_plain = url.isascii() and url.isprintable() and not set(url) & set(' "\\?#@')
    if not (is_plain and is_protected(url)):
        raise UsageError(f"{what} must be a plain https URL, or an http one on loopback: {url}")


def require_own_host(request: Request, public_url: str | None) -> None:
    """A page can point a name of its own at our address, and would then count as our origin."""
    host = _split(f"//{request.headers.get('host', '')}").hostname
    listening, _ = request.scope.get("server") or (None, None)
    if not (host and (is_loopback(host) or host in (listening, _split(public_url).hostname))):
        raise RefusalError(421, "this server does not go by that Host; see --public-url")


def require_own_origin(request: Request, public_url: str | None) -> None:
    origin = request.headers.get("origin")
    own = f"{request.scope['scheme']}://{request.headers['host']}"
    if origin is not None and _origin(origin) not in (_origin(own), _origin(public_url or own)):
        raise RefusalError(403, "requests from pages of another origin are refused")


def _origin(url: str) -> tuple[str, str | None, int | None]:
    parts = _split(url)
    return parts.scheme, parts.hostname, parts.port or _DEFAULT_PORTS.get(parts.scheme)


def _split(url: str | None) -> SplitResult:
    """Empty if it is malformed, or names a user."""
    try:
        parts = urlsplit(url or "")
        _ = parts.port
    except ValueError:
        return urlsplit("")
    return urlsplit("") if "@" in parts.netloc else parts
