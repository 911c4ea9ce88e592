"""report.html: one file that works offline."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Mapping
from importlib.resources import files

from serbench.options import as_text
from serbench.reporting.board_sheets import NO_INTERVAL
from serbench.reporting.figures import HeatMap
from serbench.reporting.findings import findings
from serbench.reporting.outline import Outline
from serbench.reporting.sheets import Sheet
from serbench.results.columns import CELL_COLUMNS
from serbench.results.results import Results

MOST_CELLS = 10_000
MOST_LEFT_OUT = 30
OPEN_SECTIONS = 6


def page(results: Results, outline: Outline, svgs: Mapping[str, bytes]) -> str:
    import jinja2

    templates = files("serbench.reporting") / "templates"
    script, style, source = (templates.joinpath(f"report.{kind}").read_text("utf-8") for kind in ("js", "css", "html"))
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"as_text": as_text, "shade": _shade}
    figures = {name: figure for section in outline.sections for name, figure in section.figures.items()}
    left_out = defaultdict(list)
    for entry in results.notices.left_out:
        left_out[entry.corpus, entry.reason].append(entry.item)
    return environment.from_string(source).render(
        record=results.record,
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


def _cells(results: Results) -> Sheet:
    scores = results.scores.head(MOST_CELLS)
    labels = [column for column in CELL_COLUMNS if column != "snr_db" and scores[column].nunique() > 1] or [
        "experiment"
    ]
    flags = [column for column in ("speakers_shared", "synthetic") if scores[column].any()]
    columns = ["snr_db"] * bool(scores["snr_db"].any()) + ["metric", "score", "score_low", "score_high", "n", *flags]
    title = "Every cell" if len(scores) == len(results.scores) else f"The first {MOST_CELLS:,} cells of scores.csv"
    return Sheet(
        ("cells",),
        title,
        scores.set_index(labels)[columns],
        formats={"snr_db": "{:g}", "n": "{:,}"},
        blanks=NO_INTERVAL | {"snr_db": "", "n": ""},
    )


def _shade(value: float, scale: tuple[float, float]) -> int:
    """A step from 0 to 8 of a single-hue ramp, which reads the same to colour-blind eyes and in grey."""
    return min(max(int(9 * (value - scale[0]) / (scale[1] - scale[0])), 0), 8)


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
