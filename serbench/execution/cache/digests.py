"""Digests and seeds."""

import hashlib
import json
from typing import Any

import numpy as np

KEY = "S32"  # the NumPy type of an array of digests


def digest(*parts: Any) -> str:
    """32 hex digits that stand for the parts: arrays, bytes or JSON-ready data."""
    state = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            part = np.ascontiguousarray(part).view(np.uint8).data
        elif isinstance(part, str):
            part = part.encode(errors="surrogateescape")
        elif not isinstance(part, bytes):
            part = json.dumps(part, sort_keys=True).encode()
        state.update(len(part).to_bytes(8, "little"))
        state.update(part)
    return state.hexdigest()[:32]


def seed_from(*parts: Any) -> int:
    """A 63-bit seed."""
    return int(digest(*parts)[:16], 16) >> 1
