"""report.html: one file that works offline."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

import pandas as pd

from serbench.components.options import as_text
from serbench.reporting.figures import HeatMap
from serbench.reporting.findings import findings
from serbench.reporting.outline import Outline
from serbench.reporting.table import FAILED, Column, Table, counts, intervals, labels, numbers, verdicts
from serbench.results.columns import CELL_COLUMNS
from serbench.results.results import Results

if TYPE_CHECKING:
    import jinja2

MOST_CELLS = 10_000
MOST_LEFT_OUT = 30
OPEN_SECTIONS = 6


def _text(kind: str) -> str:
    return files("serbench.reporting").joinpath("templates", f"report.{kind}").read_text("utf-8")


@cache
def _template() -> "jinja2.Template":
    import jinja2

    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["as_text"] = as_text
    return environment.from_string(_text("html"))


def page(results: Results, outline: Outline, svgs: Mapping[str, bytes]) -> str:
    script, style = _text("js"), _text("css")
    figures = {name: figure for section in outline.sections for name, figure in section.figures.items()}
    left_out = defaultdict(list)
    for entry in results.notices.left_out:
        left_out[entry.corpus, entry.reason].append(entry.item)
    return _template().render(
        record=results.record,
        methods=dict.fromkeys(board.task.method for board in results.boards),
        cell_class=_cell_class,
        findings=findings(results),
        sections=outline.sections,
        open_sections=OPEN_SECTIONS,
        # A heat map is shown as a coloured table, which stays legible on a phone.
        images={name: _base64(svg) for name, svg in svgs.items() if not isinstance(figures[name], HeatMap)},
        cells=_cells(results),
        cell_count=len(results.scores),
        failures=results.scores["reason"][results.scores["status"] == "failed"].value_counts(sort=False).to_dict(),
        left_out=left_out,
        most_left_out=MOST_LEFT_OUT,
        style=style,
        script=script,
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
    )


def _cells(results: Results) -> Table:
    scores = results.scores.head(MOST_CELLS)
    names = [column for column in CELL_COLUMNS if column not in ("snr_db", "features", "classifier")]
    varying = [column for column in names if scores[column].nunique() > 1] or ["experiment"]
    columns = [labels(column, scores[column], column.replace("_", " ")) for column in varying]
    if scores["snr_db"].notna().any():
        columns.append(numbers("snr_db", scores["snr_db"], "SNR (dB)", "{:g}", blank=""))
    columns += [
        numbers("metric", scores["metric"]),
        numbers("score", scores["score"]),
        intervals(("score_low", "score_high"), scores["score_low"], scores["score_high"]),
        counts("n", scores["n"], "clips"),
    ]
    for flag in ("speakers_shared", "synthetic", "contaminated", "unaudited"):
        if scores[flag].any():
            columns.append(verdicts(flag, scores[flag], flag.replace("_", " ")))
    title = "Every cell" if len(scores) == len(results.scores) else f"The first {MOST_CELLS:,} cells of scores.csv"
    return Table(("cells",), title, columns)


def _cell_class(table: Table, column: Column, row: int) -> str:
    """A heat map's value gets a step from 0 to 8 of a single-hue ramp, which reads the same in grey."""
    if column.is_label:
        return "l"
    if column.texts[row] == FAILED:
        return "failed"
    if not table.heat or isinstance(value := column.values[row], str) or pd.isna(value):
        return ""
    low, high = table.heat
    return f"h{min(max(int(9 * (value - low) / (high - low)), 0), 8)}"


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
