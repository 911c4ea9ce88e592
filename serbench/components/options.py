"""A component as written (`name` or `{name: {options}}`), its faults in plain words, and its name in results."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from serbench.errors import InputError, shorten, unknown

Place = tuple[str | int, ...]


@dataclass(frozen=True)
class Fault:
    """What is wrong, and the keys and list positions that lead to it."""

    place: Place
    message: str


class ComponentError(InputError):
    """A component that is unknown or has bad options. Places start at the component as written."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*(fault.message for fault in faults))
        self.faults = faults


def name_and_options(written: Any, noun: str) -> tuple[str, dict[str, Any]]:
    if isinstance(written, str):
        return written, {}
    if isinstance(written, Mapping) and len(written) == 1:
        ((name, options),) = written.items()
        if options is None or isinstance(options, Mapping):
            return name, dict(options or {})
        message = f"the options of '{name}' should be a mapping, as in {{{name}: {{option: value}}}}"
    elif isinstance(written, Mapping) and written:
        first, second = list(written)[:2]
        message = (
            f"'{first}' and '{second}' are side by side in one {noun}. If '{second}' is an option, indent it under"
            f" '{first}'; if it is another {noun}, make it an item of its own."
        )
    else:
        message = f"expected a {noun}, as name or {{name: {{options}}}}, but found {shown(written)}"
    raise ComponentError(Fault((), message))


def option_faults(error: ValidationError, name: str, valid: Iterable[str]) -> Iterator[Fault]:
    """A fault per bad option of the component `name`. pydantic gives one per branch of a union; those are joined."""
    wanted: dict[Place, list[str]] = {}
    found: dict[Place, Any] = {}
    for detail in error.errors():
        place: Place = (name, *detail["loc"][:1])
        option = ".".join(map(str, place))
        cause = detail.get("ctx", {}).get("error")
        if isinstance(cause, ComponentError):
            yield from (Fault((name, *detail["loc"], *f.place), f"{option}: {f.message}") for f in cause.faults)
        elif detail["type"] == "extra_forbidden" and len(detail["loc"]) == 1:
            yield Fault(place, f"{name}: {unknown('option', str(place[1]), valid)}")
        elif detail["type"] == "missing" and len(detail["loc"]) == 1:
            yield Fault(place, f"{name} needs the option '{place[1]}', as in {{{name}: {{{place[1]}: ...}}}}")
        elif cause is not None:
            yield Fault(place, f"{option} {cause}")
        else:
            wanted.setdefault(place, []).append(expectation(detail["msg"]))
            found[place] = detail["input"]
    for place, wants in wanted.items():
        either = ", or ".join(dict.fromkeys(wants))
        yield Fault(place, f"{'.'.join(map(str, place))} should {either}, not {shown(found[place])}")


def expectation(message: str) -> str:
    """pydantic's `Input should be a valid integer, unable to ...` → `be a whole number`."""
    text = message.partition(" should ")[2] or f"be valid ({message})"
    for clause in (", unable", ", got", " after validation"):
        text = text.partition(clause)[0]
    plainer = {"integer": "a whole number", "boolean": "true or false", "string": "text", "tuple": "a list"}
    for word, plain in plainer.items():
        text = text.replace(f"a valid {word}", plain)
    return text.replace("a valid ", "a ")


def shown(value: Any) -> str:
    """A value from a benchmark file, for a message."""
    if value is None:
        return "nothing"
    return shorten(f"'{value}'" if isinstance(value, str) else as_text(value), 60)


def as_text(value: Any) -> str:
    """Plain data in YAML's inline style, with no quotes and no `.0`."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {as_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(as_text, value)) + "]"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "null" if value is None else str(value)


def listed(settings: Mapping[str, Any]) -> str:
    """`C=10, kernel=rbf`."""
    return ", ".join(f"{option}={as_text(settings[option])}" for option in sorted(settings))


def label(name: str, settings: Mapping[str, Any]) -> str:
    """`svm`, or `svm(C=10, kernel=rbf)`."""
    return f"{name}({listed(settings)})" if settings else name
