"""Telling whether a file has changed, without reading it."""

import os
from pathlib import Path


def file_stamp(path: str | Path) -> str:
    """Empty if there is no such file. The change time catches a replaced file whose size and date were kept."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
