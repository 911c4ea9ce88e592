"""report.html: one file that works offline."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

import pandas as pd

from serbench.components.options import as_text
from serbench.reporting.exports import EXPORTS
from serbench.reporting.findings import findings
from serbench.reporting.outline import Outline
from serbench.reporting.table import FAILED, MARKS, Column, Table, counts, intervals, labels, numbers, verdicts
from serbench.results.columns import CELL_COLUMNS
from serbench.results.results import Results
from serbench.tables.writing import csv_text

if TYPE_CHECKING:
    import jinja2

MOST_CELLS = 10_000
MOST_LEFT_OUT = 30
HEAT_STEPS = 9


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


def page(outline: Outline, svgs: Mapping[str, bytes]) -> str:
    results, script = outline.results, _text("js")
    left_out = defaultdict(list)
    for entry in results.notices.left_out:
        left_out[entry.corpus, entry.reason].append(entry.item)
    cells = _cells(results)
    return _template().render(
        record=results.record,
        methods=dict.fromkeys(board.task.method for board in results.boards),
        findings=findings(outline),
        summaries=outline.summaries,
        sections=outline.sections,
        columns_of=_columns,
        cell_class=_cell_class,
        marks=MARKS,
        heat_steps=HEAT_STEPS,
        exported=lambda kind, section, table: _base64(EXPORTS[kind](section, table).encode(errors="replace")),
        images={name: _base64(svg) for name, svg in svgs.items()},
        cells=cells,
        cells_csv=_base64(csv_text(cells.data).encode(errors="replace")),
        cell_count=len(results.scores),
        failures=results.scores["reason"][results.scores["status"] == "failed"].value_counts(sort=False).to_dict(),
        left_out=left_out,
        most_left_out=MOST_LEFT_OUT,
        style=_text("css"),
        script=script,
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
    )


def _columns(table: Table) -> tuple[list[Column], Column]:
    """With the one that names the rows, and stays in view. Several such become one, which a phone has room for."""
    if table.kind == "cells":
        return table.shown, next(column for column in table.shown if column.heading == "system")
    names = [column for column in table.shown if column.is_label and column.heading != "note"]
    texts = [", ".join(filter(None, row)) for row in zip(*(column.texts for column in names), strict=True)]
    joined = replace(names[0], heading=", ".join(column.heading for column in names), texts=texts)
    others = [column for column in table.shown if not any(column is name for name in names[1:])]
    return [joined if column is names[0] else column for column in others], joined


def _cells(results: Results) -> Table:
    scores = results.scores.head(MOST_CELLS)
    names = [column for column in CELL_COLUMNS if column not in ("snr_db", "features", "classifier")]
    varying = [column for column in names if scores[column].nunique() > 1 or column == "system"]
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
    if (is_pretrained := scores["system"].isin(results.record["pretrained"])).any():
        columns.append(verdicts("pretrained", is_pretrained))
    if subsets := {board.setting.test_corpus for board in results.boards if board.is_subset}:
        columns.append(verdicts("subset", scores["test_corpus"].isin(subsets)))
    title = "Every cell" if len(scores) == len(results.scores) else f"The first {MOST_CELLS:,} cells of scores.csv"
    return Table(("cells",), title, columns)


def _cell_class(table: Table, column: Column, row: int) -> str:
    """A heat map's value gets a step of a single-hue ramp, which reads the same in grey."""
    if column.is_label:
        return "l"
    if column.texts[row] == FAILED:
        return "failed"
    if row in column.best:
        return "best"
    if not table.heat or isinstance(value := column.values[row], str) or pd.isna(value):
        return ""
    return f"h{min(max(int(HEAT_STEPS * value / table.heat.highest), 0), HEAT_STEPS - 1)}"


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
