"""The installed components and their options, as a table."""

from typing import Any

from serbench.components import hooks
from serbench.components.base import Component, description_of
from serbench.components.corpus import Corpus
from serbench.components.options import as_text
from serbench.components.registry import Registry, shared_options


def catalogue(registry: Registry) -> list[dict[str, Any]]:
    """A record per component: `kind`, `name`, `summary`, and `options` as {name: (default, description)}.

    A corpus also has its `language` and `clips`, and whether the data folder has something under its name.
    """
    return [
        {"kind": hooks.NOUNS[kind], "name": name, "summary": description_of(cls), "options": _options(registry, cls)}
        | (_facts(registry, name, cls) if issubclass(cls, Corpus) else {})
        for kind, classes in registry.classes.items()
        for name, cls in sorted(classes.items())
    ]


def _facts(registry: Registry, name: str, cls: type[Corpus]) -> dict[str, Any]:
    is_present = cls.generate is not Corpus.generate or any((registry.data / name).glob("[!.]*"))
    return {"language": cls.about.language, "clips": cls.about.clips, "present": is_present}


def _options(registry: Registry, cls: type[Component]) -> dict[str, tuple[str, str]]:
    shared = shared_options(cls)
    return {
        option: (
            "required"
            if field.is_required()
            else as_text(registry.plain(field.get_default(call_default_factory=True))),
            field.description or "",
        )
        for option, field in cls.model_fields.items()
        if option not in shared
    }
