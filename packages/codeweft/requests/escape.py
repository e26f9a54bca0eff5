"""`escape`: the reply when the answer is not in the graph. It does not open the index."""

from codeweft.query.records import Audit, Next, Reply, Result


class Escape(Result, frozen=True, tag="escape"):
    reason: str
    next_step: str | None = None


def escape(reason: str, next_step: str | None) -> Reply[Escape]:
    return Reply(Audit("unused"), Next("outside", next_step or reason), Escape(reason, next_step))
