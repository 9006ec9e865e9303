"""`atlas`: each part in turn, where the graph lacks it."""

import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Annotated

import pandas as pd

from lineagraph.graphdb.results.freshness import checked_runs
from lineagraph.graphdb.results.runs import Run, output_of
from lineagraph.graphdb.store import Store
from lineagraph.loaders.public.background import downloading
from lineagraph.loaders.public.collections import Remote
from lineagraph.loaders.public.download import Cache
from lineagraph.model.atlas import ATLAS, CacheFolder, Mirror
from lineagraph.model.errors import IncompleteLoad, InputError, LineagraphError, UsageError
from lineagraph.model.jobs.catalog import entries
from lineagraph.model.jobs.options import Option
from lineagraph.model.wording import listed, log
from lineagraph.workflows.atlas import parts
from lineagraph.workflows.atlas.parts import DONE, FAILED, SKIPPED, THERE, Outcome
from lineagraph.workflows.atlas.sources import Plan, carry_out, plan
from lineagraph.workflows.jobs import job
from lineagraph.workflows.progress import findings_in_brief

_COLUMNS = "part status detail licence credit"
_SUGGESTED = 3

Extras = Annotated[Sequence[str], Option("A further part.", flags="--with", choices=parts.extras)]


@job("atlas", returns=_COLUMNS, creates=True)
def atlas(store: Store, *, extras: Extras = (), cache: CacheFolder = None, mirror: Mirror = None) -> pd.DataFrame:
    """Fetch, load and analyze the public reference data of C. elegans, in a minute or two.

    The parts are the lineage and fates, genes and aliases, pathways, ligands, Tintori's transcriptomes and 20 wild
    types, and then their contacts, signals, barcodes and inductions. What the graph has is kept, so another run goes
    on where this one stopped. A part that fails does not stop the others, and is reported at the end
    (`IncompleteLoad`).
    """
    kept = Cache.at(cache, mirror)
    plans = plan(store, parts.sources_with(extras))
    outcomes, present, errors = dict[str, Outcome](), dict[str, str | None](), list[LineagraphError]()
    with downloading(kept, _announced(plans, kept)) as arrivals, findings_in_brief():
        steps: dict[str, Callable[[], Outcome]] = {
            **{name: partial(carry_out, store, own, arrivals, present) for name, own in plans.items()},
            **{name: partial(_analyze, store, name, present) for name in parts.ANALYSES},
        }
        for number, (name, step) in enumerate(steps.items(), 1):
            log.info("[%d/%d] %s", number, len(steps), name)
            try:
                outcomes[name] = step()
            except (InputError, IncompleteLoad, UsageError) as error:
                errors.append(LineagraphError(f"{name}: {error}"))
                outcomes[name] = Outcome(FAILED, _cause(error))
                log.warning("It failed, and the rest goes on: %s.", outcomes[name].detail)
            if outcomes[name].status in (DONE, THERE):
                present[name] = outcomes[name].stored_as
    terms = {name: (own.collection.licence, own.collection.credit) for name, own in plans.items()}
    rows = [(name, each.status, each.detail, *terms.get(name, (None, None))) for name, each in outcomes.items()]
    table = pd.DataFrame(rows, columns=_COLUMNS.split())
    _suggest(present)
    if errors:
        log.info("Run `lineagraph atlas` again for the parts that failed or were skipped. It keeps the others.\n")
        raise IncompleteLoad(errors, table)
    return table


def _announced(plans: Mapping[str, Plan], cache: Cache) -> dict[str, list[Remote]]:
    """The files to fetch by collection, after their credits and licences have been shown."""
    wanted: dict[str, list[Remote]] = {}
    for own in (own for own in plans.values() if own.due):
        if own.source.collection not in wanted:
            about = own.collection
            log.info("%s\n  Credit: %s\n  Licence: %s", about.about, about.credit, about.licence)
        wanted.setdefault(own.source.collection, []).extend(own.due)
    if wanted:
        log.info("The files are kept in %s.\n", cache.folder)
    return wanted


def _analyze(store: Store, name: str, present: Mapping[str, str | None]) -> Outcome:
    """The result has a name of its own, so that it never takes the place of a lab's."""
    part, analysis = parts.ANALYSES[name], entries()[f"analyze_{name}"].job
    if lacking := [each for each in part.needs if each not in present]:
        return Outcome(SKIPPED, f"needs {listed(lacking)}")
    without = listed(each for each in part.gains if each not in present)
    remarks = [f"without {without}"] if without else []
    chosen = {option: present.get(source) for option, source in part.options.items()}
    for run in checked_runs(store, lambda run: run["output"] == output_of(name, ATLAS)):
        if not run["stale"] and chosen.items() <= json.loads(run["parameters"]).items():
            return Outcome(THERE, "".join(remarks))
    options = analysis.checked(**chosen)
    Run(store, analysis, options, {"result": ATLAS}).perform(inspect.unwrap(analysis.load()), **options)
    return Outcome(DONE, "".join(remarks))


def _cause(error: LineagraphError) -> str:
    """The first sentence of a message, with a file's name for its whole address."""
    first = error.errors[0] if isinstance(error, IncompleteLoad) else error
    text = f"{str(first.file).rpartition('/')[2]}: {first.problem}" if isinstance(first, InputError) else str(first)
    return text.partition(". ")[0].removesuffix(".")


def _suggest(present: Mapping[str, str | None]) -> None:
    if found := [(query, question) for part, query, question in parts.QUESTIONS if part in present][:_SUGGESTED]:
        width = max(len(query) for query, _ in found)
        lines = (f"  lineagraph query {query:<{width}}  # {question}" for query, question in found)
        log.info("\nSome questions to try:\n%s\n", "\n".join(lines))
