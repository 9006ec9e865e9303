"""Forms made from the jobs' declarations, and their values read back."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.catalog import entries
from lineagraph.model.jobs.job import Job
from lineagraph.model.jobs.parameters import Parameter

WRITING_JOBS = ("add_note", "exclude", "swap", "undo_note", "name", "add_claim", "retract_claim")

_KIND_OF_NAME = {
    **dict.fromkeys(("cell", "root", "other_root", "other_cell", "sister", "origin", "partner", "sender"), "cell"),
    **dict.fromkeys(("gene", "ligand", "receptor", "reporter"), "gene"),
    **dict.fromkeys(("embryo", "other_embryo"), "embryo"),
    **{kind: kind for kind in ("pathway", "condition", "sample", "phenotype", "group")},
}


@dataclass(frozen=True)
class Field:
    """`kind` is that of the names to suggest. A field with `choices` is a menu."""

    name: str
    label: str
    help: str
    value: str = ""
    placeholder: str = ""
    needed: bool = False
    choices: Sequence[str] = ()
    is_switch: bool = False
    kind: str | None = None


@dataclass(frozen=True)
class Form:
    """It calls `job` with the `fixed` values and those of its `fields`."""

    title: str
    job: str
    fixed: Mapping[str, str]
    fields: Sequence[Field] = field(default_factory=list)


def field_of(parameter: Parameter, **changes: Any) -> Field:
    default = parameter.default
    is_needed, is_switch = default is inspect.Parameter.empty, bool in parameter.types
    own: dict[str, Any] = {
        "label": parameter.name.replace("_", " "),
        "help": parameter.option.help + " Put commas between several." * parameter.is_list,
        "placeholder": ""
        if is_needed or default in (None, ())
        else str(default).lower()
        if is_switch
        else str(default),
        "needed": is_needed,
        "choices": ("true", "false") if is_switch and default else parameter.choices,
        "is_switch": is_switch and not default,
        "kind": _KIND_OF_NAME.get(parameter.name),
    }
    return Field(parameter.name, **own | changes)


def form_of(title: str, job: str, fixed: Mapping[str, str], **asked: Mapping[str, Any]) -> Form:
    """`asked` names the parameters that get a field, each with what differs from its declaration."""
    declared = {each.name: each for each in entries()[job].job.parameters}
    return Form(title, job, fixed, [field_of(declared[name], **changes) for name, changes in asked.items()])


def values_of(job: Job, given: Mapping[str, Any]) -> dict[str, Any]:
    """An empty field is one that was left out."""
    declared = {each.name: each for each in job.parameters}
    for name, text in given.items():
        if name not in declared or not isinstance(text, str):
            raise UsageError(f"{job.name} takes no {name!r} of that kind. It takes: {job.usage or 'no parameters'}.")
    values = {name: declared[name].parsed(text) for name, text in given.items() if text}
    if missing := [name for name, each in declared.items() if each.default is each.plain.empty and name not in values]:
        raise UsageError(f"Give {' and '.join(missing)}.")
    return values
