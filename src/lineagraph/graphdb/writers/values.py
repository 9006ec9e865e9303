"""What shows on a node or edge that several files state, and that a curator may have edited.

Each file's own values are kept on the element, as JSON in `_stated`, the latest file last. A property is rewritten only
when what the files say of it changes, so an edit lasts until then, and is even then kept under another name.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import orjson

from lineagraph.graphdb.schema import Kind, declared
from lineagraph.graphdb.writers.curated import free_name, is_remembered

Values = dict[str, Any]
BySource = dict[str, Values]


class _Rules(NamedTuple):
    """What a kind's declaration means for its values, worked out once."""

    unremembered: frozenset[str]
    kept: list[str]
    defaults: Values
    combine: dict[str, str]
    keeps_stated: bool


@cache
def _rules(name: str) -> _Rules:
    properties = (kind := declared()[name]).properties
    unremembered = frozenset(name for name in properties if not is_remembered(kind, name))
    return _Rules(
        unremembered,
        [name for name, each in properties.items() if each.combine == "kept"],
        {name: each.default for name, each in properties.items() if each.default is not None},
        {name: each.combine for name, each in properties.items()},
        (kind.is_node or len(unremembered) < len(properties)) and not kind.bulky,
    )


def by_source(kind: Kind, element: Mapping[str, Any]) -> BySource:
    """An edge that has only `sources` has its values from them all."""
    if element.get("_stated"):
        return orjson.loads(element["_stated"])  # type: ignore[no-any-return]
    sources = [] if kind.is_node else element.get("sources") or []
    return {source: remembered(kind, {name: element.get(name) for name in kind.properties}) for source in sources}


def remembered(kind: Kind, row: Mapping[str, Any]) -> Values:
    if kind.bulky:
        return {}
    unremembered = _rules(kind.name).unremembered
    return {name: value for name, value in row.items() if value is not None and name not in unremembered}


def combined(kind: Kind, sources: BySource, defaults: Values) -> Values:
    shown, rules = dict(defaults), _rules(kind.name).combine
    given = sources.values()
    for values in sorted(given, key=lambda values: kind.prefers in values) if len(given) > 1 else given:
        merged = {
            name: sorted({*shown[name], *values[name]}) if rule == "union" else max(shown[name], values[name])
            for name in values
            if name in shown and (rule := rules.get(name)) in ("union", "highest")
        }
        shown |= values
        shown |= merged
    return shown


def _defaults(kind: Kind, element: Mapping[str, Any]) -> Values:
    rules = _rules(kind.name)
    return dict.fromkeys(rules.kept, element.get(kind.key)) | rules.defaults


def stated_alone(kind: Kind, source: str, row: Mapping[str, Any]) -> str:
    """The `_stated` of an element that just one source states."""
    return orjson.dumps({source: remembered(kind, row)}).decode()


def new_node(kind: Kind, source: str, row: Mapping[str, Any]) -> Values:
    """All the properties of a node that was not there before."""
    node = _defaults(kind, row) | {name: value for name, value in row.items() if value is not None}
    if keeps_stated(kind):
        node["_stated"] = stated_alone(kind, source, row)
    return node


def edits(kind: Kind, element: Mapping[str, Any]) -> Values:
    """The values that curators set in place of the files', under the names that keep them once the files are gone."""
    given, derived = combined(kind, by_source(kind, element), _defaults(kind, element)), element.get("_derived") or ()
    edited = (name for name in given if element.get(name) not in (None, given[name]) and name not in derived)
    return {free_name(name, element): element[name] for name in edited}


def restated(kind: Kind, element: Mapping[str, Any], sources: BySource) -> tuple[Values, list[str]]:
    """The properties to set for `sources` to be all that files state, and those of them whose edits they displace."""
    earlier, defaults = by_source(kind, element), _defaults(kind, element)
    before, after = combined(kind, earlier, defaults), combined(kind, sources, defaults)
    updates: Values = {}
    displaced, derived = [], element.get("_derived") or []
    given, rules = set[str]().union(*sources.values()), _rules(kind.name).combine
    left_over = [name for name in derived if name not in given]
    for name in before | after:
        old, new = before.get(name), after.get(name)
        if old == new and element and name in given:
            continue
        now, rule = element.get(name), rules.get(name, "latest")
        is_edited = now is not None and now != old and name not in derived
        if rule == "kept" and name not in given:
            if is_edited and not sources:
                updates[free_name(name, element)] = now
            if (is_edited and not sources) or (not is_edited and old != new):
                left_over.append(name)
            continue
        if (old == new and element) or (new is None and is_edited and rule != "union"):
            continue
        if is_edited and rule == "union" and isinstance(now, list):
            was = set(old or ())  # what a curator put into the list, or took out of it, stays so
            new = sorted(set(new or ()).difference(was - set(now)).union(set(now) - was), key=str) or None
        elif is_edited and now != new:
            updates[free_name(name, element)] = now
            displaced.append(name)
        updates[name] = new
    updates["_derived"] = left_over or None
    if not kind.is_node:
        updates["sources"] = sorted(sources)
    if keeps_stated(kind) and (sources != earlier or not element):
        updates["_stated"] = orjson.dumps(sources).decode()
    return {name: value for name, value in updates.items() if value != element.get(name)}, displaced


def keeps_stated(kind: Kind) -> bool:
    return _rules(kind.name).keeps_stated
