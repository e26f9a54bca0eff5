"""A graph of a repository's symbols and relations. Start with `codeweft.open(path)`."""

TYPE_CHECKING = False  # the status line has no time to import `typing`
if TYPE_CHECKING:
    from codeweft.api import Repository, open
    from codeweft.query.records import Reply
    from codeweft.serve.http.asgi import asgi_app
    from codeweft_model.errors import CodeweftError, UsageError

__all__ = ["CodeweftError", "Reply", "Repository", "UsageError", "asgi_app", "open"]

if not TYPE_CHECKING:
    # On demand, so that workers and quick commands do not import the whole library.
    def __getattr__(name):
        from importlib import import_module

        if name not in __all__:
            raise AttributeError(f"module 'codeweft' has no attribute {name!r}")
        homes = {"asgi_app": "codeweft.serve.http.asgi"}
        home = "codeweft_model.errors" if "Error" in name else homes.get(name, "codeweft.api")
        return getattr(import_module(home), name)

    def __dir__():
        return [*globals(), *__all__]
