"""Which model to ask, and where. All of it comes from the user, and none from the repository."""

import os
from dataclasses import dataclass, field
from importlib.util import find_spec
from urllib.parse import urlsplit

from codeweft_model.errors import CodeweftError, UsageError

KEY = "CODEWEFT_API_KEY"
# Named here, or the SDKs would take another address from variables of their own.
_ADDRESSES = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
_SHORTEST_SECRET = 8  # a local server's stand-in for a key may be any short word


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    url: str = field(repr=False)
    key: str = field(repr=False)

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]


def endpoint(provider: str | None, model: str | None, url: str | None) -> Endpoint:
    if not (provider and model):
        raise UsageError(
            "name a model: give --provider openai|anthropic and --model, "
            "or set CODEWEFT_PROVIDER and CODEWEFT_MODEL"
        )
    if provider not in _ADDRESSES:
        raise UsageError(f"the provider must be {' or '.join(_ADDRESSES)}")
    if not model.isprintable():
        raise UsageError("the model's name has characters that cannot be printed")
    if url and not _is_address(url):
        raise UsageError("the base URL must be one like http://localhost:8080/v1")
    if not (key := _key()) and not url:
        raise UsageError(f"set {KEY} to your key for {provider}, or give a --base-url")
    if not (key.isascii() and key.isprintable()):
        raise UsageError(f"{KEY} has characters that are not valid in a key")
    if not find_spec(provider):
        raise CodeweftError('asking a model needs an extra: run pip install ".[deep]" in a clone.')
    if url and provider == "anthropic":  # its SDK adds the version itself
        url = url.rstrip("/").removesuffix("/v1")
    # Given no key, the SDKs would send one that they find elsewhere.
    return Endpoint(provider, model, url or _ADDRESSES[provider], key or "none")


def without_key(text: str) -> str:
    key = _key()
    return text.replace(key, "[key]") if len(key) >= _SHORTEST_SECRET else text


def _key() -> str:
    return os.environ.get(KEY, "").strip()


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(is_whole) and url.isprintable() and " " not in url
