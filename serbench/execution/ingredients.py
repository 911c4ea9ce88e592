"""What a score or a model was made from, by name, so that a later command can say what has changed.

serbench's own code is no ingredient: a later release must still open the model.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from serbench.errors import some_of
from serbench.execution.cache.digests import digest
from serbench.execution.cache.store import Store
from serbench.execution.identities import Identity

MOST_NAMED = 5

Ingredients = dict[str, list[str]]
"""By a name for messages, the digests of all that goes by that name."""

Ingredient = tuple[str, str]


def gathered(ingredients: Iterable[Ingredient]) -> Ingredients:
    digests = defaultdict(set)
    for name, content in ingredients:
        digests[name].add(content)
    return {name: sorted(found) for name, found in sorted(digests.items())}


def changed(then: Mapping[str, list[str]], now: Mapping[str, list[str]]) -> list[str]:
    """The names of what differs. What was in use only then, or is only now, cannot be compared."""
    return [name for name, digests in now.items() if name in then and not set(digests) <= set(then[name])]


def have_changed(names: list[str]) -> str:
    """`gain.npz has changed`."""
    return f"{some_of(names, MOST_NAMED)} {'has' if len(names) == 1 else 'have'} changed"


def files_of(store: Store, identity: Identity) -> Iterator[Ingredient]:
    """The files and folders that a component's options name, and a plugin's code and what that has read."""
    data = identity.configured.spec.environment.data
    for path, content in identity.contents.paths.items():
        yield (path.relative_to(data) if path.is_relative_to(data) else path).as_posix(), content
    yield from code_of(identity.contents.sources)
    yield from named_files(identity.inputs.saved(store) | identity.read)


def code_of(sources: Mapping[Path, str]) -> Iterator[Ingredient]:
    for source, content in sources.items():
        yield f"the code in {source.name}", content


def named_files(files: Mapping[Path, str]) -> Iterator[Ingredient]:
    """Less libraries' settings and caches, which differ from machine to machine."""
    for path, content in files.items():
        if not any(part in (".cache", ".config") for part in path.parts):
            yield path.name, content


def answer_of(identity: Identity) -> Iterator[Ingredient]:
    if not identity.is_built_in:
        yield f"what {identity.configured.spec.name} computes", digest(*identity.answer)
