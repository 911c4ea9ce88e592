"""Writing report.html, tables/ and figures/."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from importlib.metadata import version
from itertools import islice
from pathlib import Path

import numpy as np

from serbench.errors import RunError
from serbench.execution.cache.digests import digest
from serbench.execution.cache.store import Store
from serbench.execution.executor import Crash, Executor
from serbench.reporting import figures
from serbench.reporting.exports import EXPORTS
from serbench.reporting.figures import Figure, HeatMap
from serbench.reporting.outline import Outline
from serbench.reporting.page import page
from serbench.results.columns import MANIFEST, PREDICTIONS, REPORT, SCORES
from serbench.results.results import Results

# Drawing is the slow part of a report. A run draws this many, and its page says where to get each of the others.
MOST_FIGURES = 36
_REPORT_SOURCES = ("reporting/*.py", "reporting/templates/*", "results/*.py", "tasks/*.py", "tables/writing.py")
_SHORT_REPORT_FILE = re.compile(rf"{re.escape(REPORT)}|tables/[\w-]+\.(csv|md|tex)")


def write_report(results: Results, folder: Path, executor: Executor) -> None:
    """The page, and every table and figure. Only files of those names are replaced."""
    _write(_files(results, executor, store=None, in_full=True), folder)


def write_short_report(results: Results, executor: Executor, store: Store) -> None:
    """The page and the summaries, in the run's own folder. An unchanged rerun takes them from the cache."""
    entry = f"figures/report-{_report_key(results)}"
    if stored := store.get(entry):
        names, *contents = stored
        files = {name: content.tobytes() for name, content in zip(names.tolist(), contents, strict=True)}
    if not stored or not all(_SHORT_REPORT_FILE.fullmatch(name) for name in files):
        files = _files(results, executor, store, in_full=False)
        store.put(entry, np.array(list(files)), *(np.frombuffer(content, np.uint8) for content in files.values()))
    _write(files, results.folder)


def _report_key(results: Results) -> str:
    record = results.record | {"started": results.record["started"][:10], "timings": None, "work": None}
    package = Path(__file__).parents[1]
    code = sorted(file for pattern in _REPORT_SOURCES for file in package.glob(pattern))
    tables = [results.folder / name for name in (PREDICTIONS, SCORES, MANIFEST)]
    return digest(json.dumps(record), MOST_FIGURES, *(digest(file.read_bytes()) for file in (*code, *tables)))


def _files(results: Results, executor: Executor, store: Store | None, in_full: bool) -> dict[str, bytes]:
    """By their paths in the folder."""
    outline = Outline(results, details=True)
    files = {
        f"tables/{name}.{kind}": export(section, table).encode(errors="replace")
        for section in [*outline.summaries, *(outline.sections if in_full else ())]
        for name, table in section.tables.items()
        for kind, export in EXPORTS.items()
    }
    wanted = _foremost_figures(outline)
    if in_full:
        drawn = _drawn({name: replace(each, formats=("svg", "pdf")) for name, each in wanted.items()}, executor, store)
        files |= {f"figures/{name}.{kind}": image for name, images in drawn.items() for kind, image in images.items()}
    else:
        drawn = _drawn(dict(islice(wanted.items(), MOST_FIGURES)), executor, store)
    svgs = {name: images["svg"] for name, images in drawn.items()}
    return files | {REPORT: page(outline, svgs).encode(errors="replace")}


def _write(files: Mapping[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _foremost_figures(outline: Outline) -> dict[str, Figure]:
    """Each section's first ones first. Heat maps come last, since the page shows them as coloured tables."""
    turns = [
        (isinstance(figure, HeatMap), turn, name, figure)
        for section in outline.sections
        for turn, (name, figure) in enumerate(section.figures.items())
    ]
    return {name: figure for _, _, name, figure in sorted(turns, key=lambda each: each[:2])}


def _drawn(wanted: Mapping[str, Figure], executor: Executor, store: Store | None) -> dict[str, dict[str, bytes]]:
    """Each figure in each of its formats. Drawing is slow, so a figure is cached like any other result."""
    code = digest(Path(figures.__file__).read_bytes(), version("matplotlib"))
    entries = {id(figure): f"figures/{digest(code, repr(figure))}" for figure in wanted.values()}
    found = {
        key: [array.tobytes() for array in arrays]
        for key, entry in entries.items()
        if store and (arrays := store.get(entry))
    }
    undrawn = [figure for figure in wanted.values() if id(figure) not in found]
    for figure, images in executor.run("Drawing figures", undrawn):
        if isinstance(images, Crash):
            raise RunError(f"drawing a figure {images.reason}")
        found[id(figure)] = images
        if store:
            store.put(entries[id(figure)], *(np.frombuffer(image, np.uint8) for image in images))
    return {name: dict(zip(figure.formats, found[id(figure)], strict=True)) for name, figure in wanted.items()}
