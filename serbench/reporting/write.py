"""Writing report.html, tables/ and figures/."""

from collections.abc import Mapping
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import numpy as np

from serbench.errors import RunError
from serbench.execution.cache.digests import digest
from serbench.execution.cache.store import Store
from serbench.execution.executor import Crash, Executor
from serbench.reporting import figures
from serbench.reporting.exports import latex, markdown
from serbench.reporting.figures import FORMATS, Figure
from serbench.reporting.outline import Outline, Section
from serbench.reporting.page import page
from serbench.reporting.table import Table
from serbench.results.columns import REPORT
from serbench.results.results import Results
from serbench.tables.writing import write_csv


def write_report(results: Results, folder: Path, executor: Executor, store: Store | None) -> None:
    """Files of the same names are replaced, and no others are touched."""
    outline = Outline(results, details=True)
    for part in ("tables", "figures"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for section in outline.sections:
        for name, table in section.tables.items():
            _export(section, table, folder / "tables" / name)
    wanted = {name: figure for section in outline.sections for name, figure in section.figures.items()}
    drawn = _drawn(wanted, executor, store)
    for name, images in drawn.items():
        for kind, image in images.items():
            (folder / "figures" / f"{name}.{kind}").write_bytes(image)
    svgs = {name: images["svg"] for name, images in drawn.items()}
    (folder / REPORT).write_text(page(results, outline, svgs), "utf-8", "replace")


def _export(section: Section, table: Table, stem: Path) -> None:
    sentences = [section.title, table.title, table.shared, *section.cautions, *section.handicaps, *table.notes]
    caption = " ".join(sentence if sentence[-1] in ".?" else f"{sentence}." for sentence in sentences if sentence)
    write_csv(table.data, stem.with_suffix(".csv"))
    stem.with_suffix(".md").write_text(markdown(table, caption), "utf-8", "replace")
    stem.with_suffix(".tex").write_text(latex(table, caption), "utf-8", "replace")


def _drawn(wanted: Mapping[str, Figure], executor: Executor, store: Store | None) -> dict[str, dict[str, bytes]]:
    """Each figure in each format. Drawing is slow, so a figure is cached like any other result."""
    code = digest(Path(figures.__file__).read_bytes(), version("matplotlib"))
    entries = {
        id(figure): f"figures/{digest(code, type(figure).__name__, asdict(figure))}" for figure in wanted.values()
    }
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
    return {name: dict(zip(FORMATS, found[id(figure)], strict=True)) for name, figure in wanted.items()}
