"""How long a server may take, and how large it may grow."""

import math
import os
import sys
from contextlib import suppress
from typing import NamedTuple

from codeweft_model.errors import UsageError

_SECONDS = 120  # the first answer waits for the whole project to load
_MEBIBYTES = 8192  # used if the machine's memory size is unknown


class Limits(NamedTuple):
    seconds: float
    mebibytes: float


def limits() -> Limits:
    memory: float = _MEBIBYTES
    if sys.platform != "win32":
        with suppress(ValueError, OSError):
            memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**20 / 2
    return Limits(
        _number("CODEWEFT_SERVER_TIMEOUT", "seconds", _SECONDS),
        _number("CODEWEFT_SERVER_MEMORY", "MiB", memory),
    )


def _number(variable: str, unit: str, default: float) -> float:
    text = os.environ.get(variable) or default
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise UsageError(f"{variable} must be a positive number of {unit}, not {text!r}")
