"""Keys for the content of files that options and augmenters name."""

import hashlib
from pathlib import Path

import numpy as np

from serbench.execution.cache.digests import digest
from serbench.execution.cache.store import Store
from serbench.stamps import file_stamp

_SMALL_BYTES = 1 << 19
_SAMPLES, _SAMPLE_BYTES = 16, 1 << 12


def sampled_digest(path: Path) -> str:
    """A digest that takes bounded time: all of a small file; the size and some stretches of a large one."""
    size = path.stat().st_size
    with path.open("rb") as file:
        if size <= _SMALL_BYTES:
            return digest(file.read())
        stretches = []
        for offset in np.linspace(0, size - _SAMPLE_BYTES, _SAMPLES).astype(int).tolist():
            file.seek(offset)
            stretches.append(file.read(_SAMPLE_BYTES))
    return digest(size, *stretches)


def file_key(store: Store, path: Path, sampled: bool) -> str:
    """A digest of the whole file, remembered while the file system says that it has not changed.

    A pool of noise may be too large to read, so its files are `sampled`. Sampling can miss an edit, so a file that has
    been written to since it was last seen, yet gives the same samples, is read whole.
    """
    if path.stat().st_size <= _SMALL_BYTES:
        return sampled_digest(path)
    entry, stamp = f"files/{digest(str(path), sampled)}", file_stamp(path)
    last_stamp, last_sample, key = remembered[0].tolist() if (remembered := store.get(entry)) else ("", "", "")
    if stamp != last_stamp:
        key = sample = sampled_digest(path)
        if not sampled or sample == last_sample:
            with path.open("rb") as file:
                key = hashlib.file_digest(file, "sha256").hexdigest()
        store.put(entry, np.array([stamp, sample, key]))
    return key
