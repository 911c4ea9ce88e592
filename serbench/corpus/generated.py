"""A corpus that writes its own audio, kept in the cache."""

import shutil
import tempfile
from pathlib import Path

import numpy as np

from serbench.components.corpus import Corpus
from serbench.corpus.files import find_files, relative
from serbench.execution.cache.digests import digest
from serbench.execution.cache.files import sampled_digest
from serbench.execution.cache.inputs import Inputs
from serbench.execution.cache.store import replace_unless_open
from serbench.execution.session import Session


def generated_folder(session: Session, corpus: Corpus) -> Path:
    """The folder of the corpus's files, written now unless they are there and whole."""
    store, made_by = session.store, session.keys.contents(corpus)
    inputs = Inputs(made_by.key, frozenset(made_by.sources), frozenset(made_by.paths)).as_they_are_now(store)
    key = inputs.key
    folder, seal = store.root / "corpora" / key, f"corpora/{key}.seal"
    sealed = store.get(seal)
    if sealed and sealed[0] == _contents(folder):
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
        fresh = Path(scratch, key)
        fresh.mkdir()
        corpus.generate(fresh)
        inputs.save(store)
        contents = _contents(fresh)
        # File by file, each atomically: another run may be writing or reading the same files.
        shutil.copytree(fresh, folder, copy_function=replace_unless_open, dirs_exist_ok=True)
    store.put(seal, np.array(contents))
    return folder


def _contents(folder: Path) -> str:
    return digest([[relative(file, folder), sampled_digest(file)] for file in find_files(folder, "*")])
