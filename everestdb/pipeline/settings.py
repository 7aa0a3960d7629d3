"""The stages' parameters by name, such as cut.min_length: what there are, and what a user has set."""

import difflib
import math
from collections.abc import Iterable, Mapping
from dataclasses import Field, fields
from typing import TYPE_CHECKING, Any, get_type_hints

from everestdb.errors import InputError

if TYPE_CHECKING:
    from everestdb.staging.contract import Stage

Settings = dict[str, Any]  # Checked values, of only the parameters that were set.

_SWITCH = {"true": True, "false": False}


def declared(stages: Iterable["Stage"]) -> dict[str, Field]:
    return {name: field for stage in stages for group in _groups(stage).values() for name, field in _named(group)}


def checked(given: Mapping[str, object], known: Mapping[str, Field]) -> Settings:
    """Values may be text, as the command line gives them."""
    for name in given:
        if name not in known:
            close = [full for full in known if full.endswith(f".{name}")] or difflib.get_close_matches(name, known, 1)
            guess = f"Did you mean {' or '.join(close)}? " if close else ""
            hint = (
                "Give --rounds instead." if name == "rounds" else f"{guess}`everestdb build --parameters` lists them."
            )
            raise InputError(f"There is no parameter {name!r}.", hint=hint)
    return {name: _value(name, given[name], known[name]) for name in sorted(given)}


def saved(stored: Mapping[str, Any], known: Mapping[str, Field]) -> Settings:
    """What still applies of a release's parameters. everestdb 0.2 stored them without their prefixes."""
    return {full: value for name, value in stored.items() for full in known if name in (full, full.partition(".")[2])}


def groups_for(stage: "Stage", settings: Settings) -> dict[str, Any]:
    """A stage's groups of parameters, by the names of its arguments."""
    return {
        argument: group(**{field.name: settings[name] for name, field in _named(group) if name in settings})
        for argument, group in _groups(stage).items()
    }


def values_in(arguments: Mapping[str, Any]) -> Settings:
    groups = (group for group in arguments.values() if hasattr(group, "prefix"))
    return {name: getattr(group, field.name) for group in groups for name, field in _named(group)}


def _groups(stage: "Stage") -> dict[str, Any]:
    return {name: kind for name, kind in get_type_hints(stage.function).items() if hasattr(kind, "prefix")}


def _named(group: Any) -> list[tuple[str, Field]]:
    return [(f"{group.prefix}.{field.name}", field) for field in fields(group)]


def _value(name: str, given: object, field: Field) -> Any:
    text, least, most = str(given).strip(), field.metadata["least"], field.metadata["most"]
    if field.type is bool:
        if text.lower() not in _SWITCH:
            raise InputError(f"{name} must be true or false, not {text!r}.")
        return _SWITCH[text.lower()]
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    # Kernels hold these in fixed widths.
    if least <= number <= min(most, 1e9) and (field.type is float or number.is_integer()):
        return number if field.type is float else int(number)
    kind = "a number" if field.type is float else "a whole number"
    span = f"from {least:g} to {min(most, 1e9):g}" if number > 1e9 or most < math.inf else f"of at least {least:g}"
    raise InputError(f"{name} must be {kind} {span}, not {text!r}.", hint=f"Its default is {field.default}.")
