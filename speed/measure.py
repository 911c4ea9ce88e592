"""Wall time and peak memory of a process and all its children."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

SERBENCH = (sys.executable, "-m", "serbench")
PLAIN = (sys.executable, "-m", "speed.plain")
PLAIN_GPU = (sys.executable, "-m", "speed.plain_gpu")


class Measurement(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def measure(*command: str | Path, cache: Path) -> Measurement:
    """Memory is the largest sum of resident sizes seen, looking five times a second."""
    with tempfile.TemporaryFile("w+") as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(command, stdout=output, stderr=output, env=os.environ | {"SERBENCH_CACHE": str(cache)})
        pause = 0.005
        while process.poll() is None:
            if (now := time.perf_counter()) - started > pause:
                pause = now - started + min(0.2, 4 * pause)
                with suppress(psutil.Error):
                    peak = max(
                        peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
                    )
            time.sleep(0.005)
        seconds = time.perf_counter() - started
        output.seek(0)
        if process.returncode:
            raise subprocess.SubprocessError(f"{command} failed:\n{output.read()}")
        return Measurement(seconds, peak / 1e6, output.read())


def api_seconds(function: str, arguments: str, cache: Path) -> float:
    """One call of the Python API in a new process, less the time to import it."""
    source = f"import time, serbench; f = serbench.{function}; t = time.time(); f({arguments}); print(time.time() - t)"
    return float(measure(sys.executable, "-c", source, cache=cache).output.split()[-1])
