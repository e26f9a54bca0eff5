"""A whole run: the sources' summaries, the pages, and then the tests and examples."""

import msgspec
from msgspec.structs import replace

from codeweft.deep.grouping import groups_of
from codeweft.deep.llm.client import Limits, Spending, calling
from codeweft.deep.llm.endpoint import Endpoint
from codeweft.deep.llm.response_cache import Answers
from codeweft.deep.page_files import PageFolder
from codeweft.deep.pages import Pages
from codeweft.deep.sources import Sources, gather
from codeweft.deep.summaries import Summarizer, save
from codeweft.index.index import Index
from codeweft.index.progress import Progress
from codeweft_model.errors import CodeweftError


class Deepened(Spending, kw_only=True):
    dry_run: bool
    summaries: int  # the total after this run, as is `pages`
    pages: int
    misquoted: int
    withheld: dict[str, str]  # why each of these files was not sent
    stopped: str  # why the run did not finish


def deepen(
    index: Index, endpoint: Endpoint | None, model: str, limits: Limits, regroup: bool
) -> Deepened:
    """Without an endpoint this is a dry run. Responses are kept even if the run stops early."""
    is_dry, stopped = endpoint is None, ""
    index.report(Progress("reading the sources"))
    with index.lock("deep"), calling(endpoint, limits, index.report) as client:
        sources = index.read(lambda graph: gather(graph, index.root))
        files = sources.files.values()
        answers, folder = Answers(index.root, model, not is_dry), PageFolder(index.root)
        groups, summarizer = _groups(sources, folder, regroup), Summarizer(client, answers)
        pages = Pages(sources, groups, answers)
        try:
            summarizer.summarize("summarizing sources", [f for f in files if f.role == "source"])
            pages.ask(client)
            others = [file for file in files if file.role != "source"]
            summarizer.summarize("summarizing tests and examples", others)
        except CodeweftError as error:
            stopped = str(error)
        except KeyboardInterrupt:
            stopped = "interrupted. Run again to continue."
        if not is_dry:
            save(index.root, files, answers)
            _write(folder, pages, groups, sources)
    hashes = (key for f in files for key in (f.hash, *(subject.hash for subject in f.subjects)))
    summaries = sum(answers.get(key) is not None for key in hashes)
    if client.spending.failed and not (summaries or stopped):
        stopped = "no reply held a summary; try another model."
    client.spending.failed |= folder.problems
    return Deepened(
        **msgspec.structs.asdict(client.spending),
        dry_run=is_dry,
        summaries=summaries,
        pages=len(pages.answered()),
        misquoted=0 if is_dry else summarizer.misquoted,
        withheld=sources.withheld,
        stopped=stopped,
    )


def _groups(sources: Sources, folder: PageFolder, regroup: bool) -> dict[str, list[str]]:
    sizes = {path: len(file.lines) for path, file in sources.files.items() if file.role == "source"}
    groups = groups_of(sizes, sources.dependencies, () if regroup else folder.sources.values())
    return folder.named(groups)


def _write(
    folder: PageFolder, pages: Pages, groups: dict[str, list[str]], sources: Sources
) -> None:
    answered = pages.answered()
    existing = groups.keys() & {*answered, *folder.sources}
    hashes = {path: file.source_hash for path, file in sources.files.items()}
    for concept, model in answered.values():
        links = [link for link in concept.links if link.to in existing]
        folder.write(replace(concept, links=links), model, hashes)
    for name in sorted(folder.sources.keys() - groups.keys()):
        folder.retire(name, groups, answered)
