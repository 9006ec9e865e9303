"""Where each kind of thing has its page."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, urlencode

from markupsafe import Markup

# Kinds without a page of their own: an address, and the parameter that takes the name.
_ELSEWHERE = {
    "group": ("/tree", "group"),
    "data set": ("/query/embryos", "dataset"),
    "anatomy": ("/query/expressed_in", "where"),
    "phenotype": ("/query/phenotype_genes", "phenotype"),
    "GO term": ("/query/annotated_genes", "term"),
}


def with_query(path: str, /, **query: Any) -> str:
    given = urlencode({name: value for name, value in query.items() if value is not None}, quote_via=quote)
    return f"{path}?{given}" if given else path


def address(kind: str, name: str, /, **query: Any) -> str:
    if kind in _ELSEWHERE:
        path, parameter = _ELSEWHERE[kind]
        return with_query(path, **query | {parameter: name})
    if name in (".", "..") or not name.isprintable():  # which a browser or a route would not pass on
        return with_query(f"/{kind}/", name=name, **query)
    return with_query(f"/{kind}/{quote(name, safe=':')}", **query)


def link_to(place: str, text: object) -> Markup:
    return Markup('<a href="{}">{}</a>').format(place, text)


def link(kind: str, name: str, /, **query: Any) -> Markup:
    return link_to(address(kind, name, **query), name)


def joined(parts: Iterable[str], most: int = 5) -> Markup:
    """As in "a, b and c", or "a, b and 4 more"."""
    every = list(dict.fromkeys(parts))
    shown = [*every[:most], f"{len(every) - most:,} more"] if len(every) > most + 1 else every
    return Markup(" and ").join(filter(None, [Markup(", ").join(shown[:-1]), *shown[-1:]]))


def links(kind: str, names: Iterable[str], most: int = 5) -> Markup:
    return joined((link(kind, name) for name in names), most)
