"""Writing report.html, tables/ and figures/."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path

import numpy as np

from serbench.cache.digests import digest
from serbench.cache.store import Store
from serbench.errors import RunError
from serbench.reporting import figures
from serbench.reporting.figures import FORMATS, Figure
from serbench.reporting.outline import Outline
from serbench.reporting.page import page
from serbench.results.columns import REPORT
from serbench.results.results import Results
from serbench.results.tables import write_csv
from serbench.work.executor import Crash, Executor


def write_report(results: Results, folder: Path, executor: Executor, store: Store | None) -> None:
    """Files of the same names are replaced, and no others are touched."""
    outline = Outline(results)
    for part in ("tables", "figures"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for section in outline.sections:
        for name, sheet in section.sheets.items():
            titled = replace(sheet, title=f"{section.title}. {sheet.title}. {' '.join(section.cautions)}".rstrip(". "))
            write_csv(sheet.table.reset_index(allow_duplicates=True), folder / "tables" / f"{name}.csv")
            (folder / "tables" / f"{name}.md").write_text(titled.markdown(), "utf-8", "replace")
            (folder / "tables" / f"{name}.tex").write_text(titled.latex(), "utf-8", "replace")
    drawn = _drawn(
        {name: own for section in outline.sections for name, own in section.figures.items()}, executor, store
    )
    for name, images in drawn.items():
        for kind, image in images.items():
            (folder / "figures" / f"{name}.{kind}").write_bytes(image)
    svgs = {name: images["svg"] for name, images in drawn.items()}
    (folder / REPORT).write_text(page(results, outline, svgs), "utf-8", "replace")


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
    for figure, images in executor.run("Drawing figures", (own for own in wanted.values() if id(own) not in found)):
        if isinstance(images, Crash):
            raise RunError(f"drawing a figure {images.reason}")
        found[id(figure)] = images
        if store:
            store.put(entries[id(figure)], *(np.frombuffer(image, np.uint8) for image in images))
    return {name: dict(zip(FORMATS, found[id(figure)], strict=True)) for name, figure in wanted.items()}
