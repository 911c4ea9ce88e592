"""The built-in corpus loaders."""

import serbench
from serbench_corpora.cremad import CremaD
from serbench_corpora.demo import Demo
from serbench_corpora.emodb import EmoDb


@serbench.hookimpl
def serbench_corpora() -> dict[str, type[serbench.Corpus]]:
    return {
        "demo": Demo,
        "emodb": EmoDb,
        "cremad": CremaD,
    }
