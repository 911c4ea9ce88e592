"""Writing tables/ and figures/. Drawing is slow, so a figure is cached like any other result."""

from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import numpy as np

from serbench.cache.keys import digest
from serbench.errors import RunError
from serbench.report import figures
from serbench.report.contents import figures_of, tables_of
from serbench.results.results import Results
from serbench.results.tables import write_csv
from serbench.session import Session
from serbench.work.executor import Crash


def write_report(session: Session, results: Results) -> None:
    _write_tables(results, results.folder / "tables")
    _write_figures(session, results, results.folder / "figures")


def _write_tables(results: Results, folder: Path) -> None:
    folder.mkdir()
    for name, table in tables_of(results).items():
        write_csv(table.reset_index(allow_duplicates=True), folder / f"{name}.csv")


def _write_figures(session: Session, results: Results, folder: Path) -> None:
    store, wanted = session.store, figures_of(results)
    code = digest(Path(figures.__file__).read_bytes(), version("matplotlib"))

    def entry(figure: figures.Figure) -> str:
        return f"figures/{digest(code, type(figure).__name__, asdict(figure))}"

    missing = [figure for figure in wanted.values() if store.get(entry(figure)) is None]
    for figure, images in session.executor.run("Drawing figures", missing):
        if isinstance(images, Crash):
            raise RunError(f"drawing a figure {images.reason}")
        store.put(entry(figure), *(np.frombuffer(image, np.uint8) for image in images))
    folder.mkdir()
    for name, figure in wanted.items():
        if (stored := store.get(entry(figure))) is None:
            raise store.lost()
        for kind, image in zip(figures.FORMATS, stored, strict=True):
            (folder / f"{name}.{kind}").write_bytes(image.tobytes())
