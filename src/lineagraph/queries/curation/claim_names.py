"""A curator's wording of a claim, checked and looked up in the graph."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property

from lineagraph.graphdb.store import Store
from lineagraph.graphdb.writers.curated import names_of
from lineagraph.graphdb.writers.genes import index_for, known_genes
from lineagraph.loaders.genes.panel import read_panel
from lineagraph.loaders.tables.labels import is_placeholder
from lineagraph.model.annotation import ROLES
from lineagraph.model.cell_labels import LabelReader
from lineagraph.model.claims import (
    PANEL_PREFIX,
    PARTS,
    TRANSFORMS,
    Claim,
    Kind,
    Relation,
    Term,
    Wording,
    relation_named,
)
from lineagraph.model.errors import UsageError, unknown
from lineagraph.model.evidence import read_evidence
from lineagraph.model.gene_names import GeneIndex, Resolution
from lineagraph.model.names import name_of, path_of
from lineagraph.model.species import WORM
from lineagraph.model.terms import PATHWAYS
from lineagraph.model.wording import did_you_mean, listed
from lineagraph.queries.genes.names import loaded_species, require_gene
from lineagraph.queries.genes.pathways import find_pathways, pathway_names, stored_positions
from lineagraph.queries.genes.terms import require_terms

_MOST_GUESSES = 20  # each compares a name with all genes
_MOST_TISSUES = 40
_WITH_ID = re.compile(r".* \((\S+)\)", re.DOTALL)  # as `claim list` shows a loaded pathway
_PATHWAY = "MATCH (p:Pathway {id: $id}) RETURN coalesce(p.name, p.id) AS name, coalesce(p.obsolete, false) AS obsolete"
_TISSUES = """
MATCH (t:CellType) WHERE EXISTS { MATCH (t)<-[:HAS_FATE|DENIED|OBJECT]-() }
RETURN t.key AS key, t.id AS name ORDER BY t.collection = 'lineage' DESC, key
"""


def _arranged(wording: Wording) -> tuple[Relation, dict[str, str]]:
    """Its relation, and the name of each of its parts."""
    relation = relation_named(wording.relation)
    names = {part: name for part in PARTS if (name := getattr(wording, part).strip())}
    gene, role = wording.gene.strip(), wording.role.strip()
    if gene and relation.name == TRANSFORMS and "into" not in names:
        names |= {"subject": gene, "object": wording.subject.strip(), "into": wording.object.strip()}
        gene = ""
    extra = [*(part for part in names if part not in relation.parts), *["gene"] * bool(gene)]
    if extra := extra + ["role"] * bool(role and not relation.has_role):
        raise UsageError(f"This claim takes no {extra[0]}. Its form is: {relation.usage}.")
    if missing := [part for part in relation.needs if not names.get(part)]:
        raise UsageError(f"This claim lacks its {missing[0]!r}. Its form is: {relation.usage}.")
    return relation, names


class ClaimNames:
    """Each name is looked up once. The genes of all the `wordings` are looked up together, which is far quicker."""

    def __init__(self, store: Store, wordings: Iterable[Wording] = ()) -> None:
        self._store, self._guesses = store, 0
        self._look_up = cache(self._term_or_problem)
        self._genes: dict[str, Term | Resolution] = {}
        self._handles: dict[str, str | None] = {}
        self._foreign: set[str] = set()  # the genes that turned out to be another species'
        genes = set[str]()
        for wording in wordings:
            with suppress(UsageError):
                relation, names = _arranged(wording)
                genes.update(name for part, name in names.items() if relation.parts[part] == "gene")
        self._find_genes(sorted(genes))

    def claim(self, wording: Wording) -> Claim:
        """Raises a UsageError that tells all that is wrong with its names."""
        relation, names = _arranged(wording)
        kind, evidence = read_evidence("" if is_placeholder(wording.evidence) else wording.evidence)
        if (role := wording.role.strip().casefold() or None) not in (None, *ROLES):
            raise UsageError(f"There is no role {wording.role[:40]!r}. Give one of {', '.join(ROLES)}.")
        found = {part: self._look_up(relation.parts[part], name) for part, name in names.items()}
        if problems := [each for each in found.values() if isinstance(each, str)]:
            raise UsageError(" ".join(dict.fromkeys(problems)))
        terms = {part: each for part, each in found.items() if isinstance(each, Term)}
        cells = [term for part, term in terms.items() if relation.parts[part] == "cell"]
        if len(set(cells)) < len(cells):
            raise UsageError(f"This claim names {cells[0].name} twice. Give two cells.")
        for gene in (term for part, term in terms.items() if cells and relation.parts[part] == "gene"):
            if gene.key in self._foreign:
                raise UsageError(f"{gene.key} is no gene of the worm, whose cells these are. Name its ortholog.")
        others = terms.get("ligand"), terms.get("receptor"), terms.get("into")
        claim = Claim(relation.name, terms["subject"], terms["object"], *others)
        claim = claim._replace(role=role, negated=wording.negated, evidence=evidence, evidence_kind=kind)
        genes = sorted(part for part in names if relation.parts[part] == "gene")
        handles = tuple((part, handle) for part in genes if (handle := self._handles.get(names[part])))
        return claim._replace(author=wording.author.strip() or None, time=wording.time or None, handles=handles)

    def subject(self, name: str) -> Term:
        """The cell with this name, or else the gene."""
        if isinstance(cell := self._look_up("cell", name.strip()), Term):
            return cell
        if isinstance(gene := self._look_up("gene", name.strip()), Term):
            return gene
        raise UsageError(f"{cell} {gene}")

    def _term_or_problem(self, kind: Kind, name: str) -> Term | str:
        find = {"cell": self._cell, "gene": self._gene, "tissue": self._tissue, "pathway": self._pathway}
        try:
            return find[kind](name[:300])
        except UsageError as error:
            return str(error)

    @cached_property
    def _cells(self) -> tuple[LabelReader, list[str]]:
        cells, terminal = self._store.ask("canonical_cells"), defaultdict[str, list[str]](list)
        named = cells[["terminal_name", "path"]].dropna()
        for name, path in named.to_numpy():
            terminal[name.casefold()].append(path)
        return LabelReader(set(cells["path"]), terminal), [*cells["cell"], *named["terminal_name"]]

    @cached_property
    def _has_lineage(self) -> bool:
        return "lineage" in set(self._store.ask("annotations")["kind"])

    def _cell(self, name: str) -> Term:
        """Without a lineage, a new cell must be spelled exactly, or the neuron DVA would pass for Dva."""
        reader, known = self._cells
        paths, others = reader.expand(name)
        # Without a lineage, the graph may have just one of a pool's cells.
        if len(pool := paths if self._has_lineage else LabelReader().expand(name).paths) > 1:
            raise UsageError(f"{name} names several cells. Give one of {listed(map(name_of, pool), 8)}.")
        if others or not paths or not known:
            if not self._has_lineage and (path := path_of(name)) is not None and name_of(path) == name:
                return Term(name, name)
            remedy = did_you_mean(name, known, 3) or "Give a lineage name such as ABal, or a terminal name."
            remedy += "" if self._has_lineage else " Terminal names are known once `lineagraph load lineage` has run."
            raise UsageError(f"There is no cell {name!r}. {remedy}")
        return Term(name_of(paths[0]), name_of(paths[0]))

    def _find_genes(self, names: list[str]) -> None:
        """A name that a file left unresolved stands for its placeholder, unless several genes have it."""
        ids = known_genes(self._store, names) if names else {}
        doubtful = [name for name in names if ids.get(name, name) == name]
        index = index_for(self._store, doubtful, WORM) if doubtful else GeneIndex(())
        found = {name: index.resolve(name) for name in doubtful}
        self._handles |= {name: index.handle(name) for name, each in found.items() if each.id and name not in ids}
        ids = {name: each.id for name, each in found.items() if each.id} | ids
        ids = {name: id for name, id in ids.items() if name not in found or found[name].problem != "ambiguous name"}
        spelled = names_of(self._store, "Gene", ids.values())
        self._genes |= found | {name: Term(id, spelled[id]) for name, id in ids.items()}

    @cached_property
    def _gene_names(self) -> list[str]:
        return list(self._store.ask("gene_names")["name"].dropna())

    def _gene(self, name: str) -> Term:
        if name not in self._genes:
            self._find_genes([name])
        if isinstance(found := self._genes[name], Term):
            return found
        guess = ""
        if found.problem == "unknown name":
            if set(loaded_species(self._store)) - {WORM}:
                with suppress(UsageError):
                    self._foreign.add(id := require_gene(self._store, name))
                    return Term(id, id)
            if (guesses := self._guesses) < _MOST_GUESSES:
                self._guesses, guess = guesses + 1, did_you_mean(name, self._gene_names, 3)
        raise UsageError(f"There is no one gene {name!r}: it {found.detail} {guess}".strip())

    @cached_property
    def _tissues(self) -> list[Term]:
        return [Term(*row) for row in self._store.read(_TISSUES).to_numpy()]

    def _tissue(self, name: str) -> Term:
        for tissue in self._tissues:
            if name.casefold() in (tissue.key.casefold(), tissue.name.casefold()):
                return tissue
        if not (known := list(dict.fromkeys(tissue.name for tissue in self._tissues))):
            raise UsageError("The graph has no tissues yet. Run `lineagraph load lineage` or `load fates` first.")
        remedy = did_you_mean(name, known, 3) or f"Give one of {listed(known, _MOST_TISSUES)}."
        raise UsageError(f"There is no tissue {name!r}. {remedy}")

    def _loaded_pathway(self, id: str) -> Term:
        """An obsolete term stands for its successor, if there is just one."""
        name, is_obsolete = self._store.read(_PATHWAY, {"id": id}).iloc[0]
        if is_obsolete and len(successors := require_terms(self._store, PATHWAYS, id)) == 1:
            name, _ = self._store.read(_PATHWAY, {"id": (id := successors[0])}).iloc[0]
        return Term(id, name)

    def _pathway(self, name: str) -> Term:
        """A position of the panel goes before a loaded pathway of its name, as in the queries."""
        store, positions = self._store, list(read_panel())
        if name.casefold() not in map(str.casefold, positions):
            found = find_pathways(store, name, None)
            if found.empty and (with_id := _WITH_ID.fullmatch(name)):
                found = find_pathways(store, name := with_id[1], None)
            if ids := found.loc[found["result"].isna(), "id"].tolist():
                if len(ids) > 1 and name not in ids:
                    raise UsageError(f"{name} names several pathways. Give one of {', '.join(ids)}.")
                return self._loaded_pathway(name if name in ids else ids[0])
            positions += stored_positions(store)
        for position in positions:
            if position.casefold() == name.casefold():
                return Term(PANEL_PREFIX + position, position)
        raise unknown("pathway", name, [*positions, *pathway_names(store, None)])
