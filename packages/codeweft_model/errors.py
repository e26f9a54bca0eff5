"""Every error that codeweft raises on purpose. Each message is written for the user."""


class CodeweftError(Exception):
    """Something stopped the work. The message names the cause and, where known, the fix."""


class UsageError(CodeweftError, ValueError):
    """An argument is wrong."""


class DamagedCacheError(CodeweftError):
    """The cache cannot be read, and has to be rebuilt."""


class UnindexableError(CodeweftError):
    """One file cannot be indexed. The message is the reason that is kept for it."""


class ServerError(CodeweftError):
    """A language server did not start, died, hung or broke the protocol."""
