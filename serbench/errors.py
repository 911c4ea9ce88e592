"""Refusing bad input: every problem at once, each with its place and a remedy."""

import os
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

_NOT_THE_USERS = ("<", f"{Path(__file__).parent}{os.sep}", f"{Path(traceback.__file__).parent}{os.sep}")


class InputError(ValueError):
    """Input that is refused before any work. `problems` has a message per fault; `advice` is a shared remedy."""

    def __init__(self, *problems: str, advice: str = "") -> None:
        super().__init__(*problems)
        self.problems = problems
        self.advice = advice

    def __str__(self) -> str:
        return "\n".join([*self.problems, self.advice]).rstrip()


class RunError(RuntimeError):
    """A run could not go on for a reason outside any one component, such as a full disk."""


class Problems:
    """Gathers faults, so that one bad line does not hide the next."""

    def __init__(self) -> None:
        self._messages: dict[str, None] = {}
        self.advice = ""

    def add(self, message: str) -> None:
        self._messages[message] = None

    @contextmanager
    def gathering(self, place: str = "") -> Iterator[None]:
        """Record an `InputError` from the block, prefixed with `place`, and carry on after the block."""
        try:
            yield
        except InputError as error:
            for problem in error.problems:
                self.add(f"{place}: {problem}" if place else problem)

    def refuse_if_any(self) -> None:
        if self._messages:
            raise InputError(*self._messages, advice=self.advice)


@contextmanager
def blaming(component: str) -> Iterator[None]:
    """Turn whatever a plugin's code raises before the work starts into a refusal that names the component."""
    try:
        yield
    except InputError as error:
        raise InputError(*(f"{component}: {problem}" for problem in error.problems)) from error
    except (Exception, SystemExit) as error:
        raise InputError(f"{component} raised {summary(error)}") from error


def summary(error: BaseException) -> str:
    """An exception as one short line, with the last place in the user's own code that it passed."""
    text = shorten(" ".join(str(error).split()), 300)
    places = [
        f" ({Path(frame.filename).name}, line {frame.lineno})"
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith(_NOT_THE_USERS) and "site-packages" not in frame.filename
    ]
    described = f"{type(error).__name__}: {text}" if text else type(error).__name__
    return described + places[-1] if places else described


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 3]}..."


def nearest(word: str, valid: Iterable[str], cutoff: float = 0.55) -> str:
    """A sentence that offers the valid name closest to `word`, or all of them if none is close."""
    names = {name.casefold(): name for name in valid}
    if close := get_close_matches(word.casefold(), names, n=1, cutoff=cutoff):
        return f"Did you mean '{names[close[0]]}'?"
    return f"Choose from: {', '.join(names.values())}." if names else "There are none."


def unknown(noun: str, word: str, valid: Iterable[str]) -> str:
    """The message for a name that does not exist, with the slips of YAML syntax that lead to one."""
    valid = list(valid)
    if ":" in word and word.partition(":")[0] in valid:
        remedy = "Put a space after the colon."
    elif "," in word:
        remedy = f"Write a list in brackets: [{word}]."
    elif word.isdigit():
        remedy = "If this is the end of a number, write it without a comma: 0.5, 1000."
    else:
        remedy = nearest(word, valid)
    return f"unknown {noun} '{word}'. {remedy}"


def some_of(names: Sequence[str], most: int, separator: str = ", ") -> str:
    """`a, b, and 7 more`."""
    listed = separator.join(names[:most])
    if len(names) > most:
        return f"{listed}{separator}and {len(names) - most:,} more"
    return listed


def count(number: int, noun: str) -> str:
    """`1 clip`, `1,140 clips`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
