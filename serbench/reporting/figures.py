"""Figures as plain data that a worker can draw. Colours suit colour-blind readers."""

import io
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import cycle
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure as Canvas

OKABE_ITO = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_MARKERS = "os^vDPX<>*h"  # their number shares no factor with that of the colours, so 66 looks differ
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "font.size": 9,
    "axes.titlesize": 9,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "serbench",
}
_CELL_WIDTH, _CELL_HEIGHT = 0.48, 0.4  # inches
_MOST_ANNOTATED = 400
_MOST_TICKS = 13
_KEY_STEPS, _KEY_WIDTH = 9, 4.5
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


@dataclass(frozen=True)
class Figure:
    """A job that returns the figure's bytes in each of its `formats`."""

    title: str
    formats: tuple[str, ...] = field(default=("svg",), kw_only=True)

    @property
    def weight(self) -> float:
        return 1

    def __call__(self) -> list[bytes]:
        import matplotlib.figure

        with matplotlib.rc_context(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")
            matplotlib.rcdefaults()
            matplotlib.rcParams.update(_STYLE)
            figure = matplotlib.figure.Figure(layout="constrained")
            self.draw(figure)
            figure.suptitle(self.wrapped_title(figure.get_figwidth()), fontsize=9)
            images = []
            for kind in self.formats:
                buffer = io.BytesIO()
                figure.savefig(buffer, format=kind, metadata=_UNDATED[kind])
                figure.set_layout_engine("none")  # the first layout serves every format
                images.append(buffer.getvalue())
        return images

    def wrapped_title(self, inches: float) -> str:
        return "\n".join(textwrap.fill(line, round(13 * inches)) for line in self.title.splitlines())

    def draw(self, figure: "Canvas") -> None:
        raise NotImplementedError


Figures = Iterator[tuple[tuple[str, ...], str, Figure]]
"""Those that belong to no table, each with the words of its file's name and its part of the page."""


@dataclass(frozen=True)
class Curve:
    """`trained` says which of the levels the training set holds, if that differs among them."""

    name: str
    scores: list[float]
    trained: list[bool] | None
    highlighted: bool


@dataclass(frozen=True)
class Curves(Figure):
    """A score against some `levels`, such as the test's SNR. `axis_names` are those of the two."""

    axis_names: tuple[str, str]
    levels: list[float]
    curves: list[Curve]
    is_logarithmic: bool = False

    def draw(self, figure: "Canvas") -> None:
        axes = figure.add_subplot()
        if self.is_logarithmic:
            axes.set_xscale("log")
            axes.minorticks_off()
            axes.xaxis.set_major_formatter("{x:g}")
        if len(self.levels) <= _MOST_TICKS:
            axes.set_xticks(self.levels, [f"{level:g}" for level in self.levels])
        figure.set_size_inches(6.4, 4.2)
        legend = {}
        looks = zip(cycle(OKABE_ITO), cycle(["-", "--", "-.", ":"]))
        for curve in sorted(self.curves, key=lambda curve: not curve.highlighted):
            if curve.highlighted:
                colour, dashes = next(looks)
                look = {
                    "color": colour,
                    "linestyle": dashes,
                    "marker": "o",
                    "markersize": 4,
                    "markevery": curve.trained,
                }
                legend[textwrap.fill(curve.name, 50)] = axes.plot(self.levels, curve.scores, **look)[0]  # type: ignore[arg-type]
            else:
                legend["the others"] = axes.plot(self.levels, curve.scores, color="0.82", linewidth=0.7, zorder=1)[0]
        dotted = any(curve.highlighted and any(curve.trained or ()) for curve in self.curves)
        axes.legend(legend.values(), legend, title="dots: levels in training" if dotted else None, frameon=False)
        axes.set(xlabel=self.axis_names[0], ylabel=self.axis_names[1])
        axes.grid(color="0.93")
        axes.set_axisbelow(True)
        axes.spines[["top", "right"]].set_visible(False)


@dataclass(frozen=True)
class Reliability(Figure):
    """By system, its mean confidence and its accuracy in each bin, with the line on which they would agree."""

    curves: dict[str, tuple[list[float], list[float]]]

    def draw(self, figure: "Canvas") -> None:
        axes = figure.add_subplot()
        figure.set_size_inches(5.6, 4.8)
        axes.plot([0, 1], [0, 1], color="0.6", linewidth=0.8)
        lines = [
            axes.plot(*points, color=colour, marker=marker, markersize=4)[0]
            for points, colour, marker in zip(self.curves.values(), cycle(OKABE_ITO), cycle(_MARKERS))
        ]
        axes.legend(lines, [textwrap.fill(name, 40) for name in self.curves], frameon=False)
        axes.set(xlabel="Probability given to the predicted label", ylabel="Share that is right")
        axes.spines[["top", "right"]].set_visible(False)


class Heat(NamedTuple):
    """A heat map's `axis_names`, of its rows and its columns, and its colours: `quantity` from 0 to `highest`."""

    axis_names: tuple[str, str]
    quantity: str
    highest: float = 1
    chance: float | None = None

    @property
    def caption(self) -> str:
        return self.quantity if self.chance is None else f"{self.quantity}; chance is {self.chance:.3g}"


@dataclass(frozen=True)
class HeatMap(Figure):
    """A matrix of values. `changes` are the differences from matched training, with NaN where there is none."""

    rows: list[str]
    columns: list[str]
    values: list[list[float | str]]
    heat: Heat
    number: str
    changes: list[list[float]] | None

    @classmethod
    def of(
        cls, title: str, table: "pd.DataFrame", heat: Heat, number: str, changes: "pd.DataFrame | None" = None
    ) -> "HeatMap":
        rows, columns = (
            [textwrap.fill(str(name), 28, break_long_words=False) for name in names] for names in table.axes
        )
        has_changes = changes is not None and changes.notna().any(axis=None)
        below = changes.to_numpy().tolist() if changes is not None and has_changes else None
        return cls(title, rows, columns, table.to_numpy().tolist(), heat, number, below)

    def draw(self, figure: "Canvas") -> None:
        """Laid out by hand in units of a cell, since ticks and a layout engine would take most of the time."""
        from matplotlib import colormaps
        from matplotlib.collections import PolyCollection
        from matplotlib.transforms import Affine2D

        rows, columns = np.shape(self.values)
        left, below = (
            0.17 * max(len(line) for name in names for line in name.splitlines() or [""])
            for names in (self.rows, self.columns)
        )
        width = max(left + 0.8 + columns + 0.3, 0.7 * below + columns + 0.3, 8)
        top, bottom = 0.3 + 0.4 * len(self.wrapped_title(width * _CELL_WIDTH).splitlines()), 2.8 + 0.75 * below
        figure.set_layout_engine("none")
        figure.set_size_inches(width * _CELL_WIDTH, (top + rows + bottom) * _CELL_HEIGHT)
        margin = (width - columns + left + 0.5) / 2
        cells = (
            Affine2D().translate(margin, -rows - bottom).scale(1 / width, -1 / (top + rows + bottom))
            + figure.transFigure
        )

        def write(x: float, y: float, text: str, ha: str = "center", **look: Any) -> None:
            figure.text(x, y, text, transform=cells, ha=ha, va="center", rotation_mode="anchor", **look)

        numbers = [[np.nan if isinstance(value, str) else value for value in row] for row in self.values]
        shares = np.array(numbers) / self.heat.highest
        squares = [[(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)] for y, x in np.ndindex(rows, columns)]
        key_left, key_top, step = width / 2 - margin - _KEY_WIDTH / 2, rows + bottom - 1.4, _KEY_WIDTH / _KEY_STEPS
        edges = key_left + step * np.arange(_KEY_STEPS)
        squares += [[(x, key_top), (x + step, key_top), (x + step, key_top + 0.4), (x, key_top + 0.4)] for x in edges]
        colours = colormaps["Blues"](np.concatenate([shares.ravel(), np.linspace(0, 1, _KEY_STEPS)]))
        figure.add_artist(
            PolyCollection(squares, facecolors=colours, edgecolors="white", linewidths=0.5, transform=cells)
        )
        for (y, x), value in np.ndenumerate(np.array(self.values, object)) if rows * columns <= _MOST_ANNOTATED else ():
            shown = value if isinstance(value, str) else "failed" if np.isnan(value) else self.number.format(value)
            ink = "white" if shares[y, x] > 0.6 else "black"
            if self.changes and not np.isnan(change := self.changes[y][x]):
                write(x + 0.5, y + 0.35, shown, color=ink)
                write(x + 0.5, y + 0.75, self.number.replace(":", ":+").format(change), color=ink, fontsize=6.5)
            else:
                write(x + 0.5, y + 0.5, shown, color=ink)
        for y, name in enumerate(self.rows):
            write(-0.1, y + 0.5, name, "right")
        for x, name in enumerate(self.columns):
            write(x + 0.55, rows + 0.2, name, "right", rotation=40)
        write(-left - 0.5, rows / 2, self.heat.axis_names[0], rotation=90)
        write(columns / 2, key_top - 0.6, self.heat.axis_names[1])
        write(key_left - 0.1, key_top + 0.2, "0", "right", fontsize=7)
        write(key_left + _KEY_WIDTH + 0.1, key_top + 0.2, f"{self.heat.highest:.3g}", "left", fontsize=7)
        caption = self.heat.caption + ("\nSmall: the change from matched training" if self.changes else "")
        write(key_left + _KEY_WIDTH / 2, key_top + 0.9, caption, fontsize=7)


@dataclass(frozen=True)
class Scatter(Figure):
    """Predicted ratings against true ones, with the line on which they would agree."""

    rating: str
    truth: list[float]
    predicted: list[float]

    def draw(self, figure: "Canvas") -> None:
        axes = figure.add_subplot()
        figure.set_size_inches(4.4, 4.8)
        ends = [min(*self.truth, *self.predicted), max(*self.truth, *self.predicted)]
        axes.plot(ends, ends, color="0.6", linewidth=0.8)
        axes.plot(self.truth, self.predicted, ".", color=OKABE_ITO[0], markersize=4, alpha=0.4, markeredgewidth=0)
        axes.set(xlabel=f"True {self.rating}", ylabel=f"Predicted {self.rating}", aspect="equal")
        axes.spines[["top", "right"]].set_visible(False)


@dataclass(frozen=True)
class Panel:
    """One classifier's scores by emotion for some clips, and which clips it got wrong."""

    name: str
    scores: dict[str, list[float]]
    wrong: list[bool]


@dataclass(frozen=True)
class ResponseCurves(Figure):
    """Classifiers' scores for the clips of one emotion, a panel each, with their mistakes shaded."""

    truth: str
    panels: list[Panel]

    def draw(self, figure: "Canvas") -> None:
        figure.set_size_inches(7, 1.3 + 1.7 * len(self.panels))
        legend: dict[str, Any] = {}
        for axes, panel in zip(
            figure.subplots(len(self.panels), sharex=True, squeeze=False)[:, 0], self.panels, strict=True
        ):
            clips, scores = np.arange(len(panel.wrong)) + 1, np.array(list(panel.scores.values()))
            scores -= np.nanmean(scores, axis=0)
            for emotion, curve, colour, marker in zip(
                panel.scores, scores, cycle(OKABE_ITO), cycle(_MARKERS), strict=False
            ):
                width = 1.8 if emotion == self.truth else 0.6
                legend[emotion] = axes.plot(clips, curve, color=colour, marker=marker, markersize=3.5, linewidth=width)[
                    0
                ]
            for clip in clips[panel.wrong]:
                shade = axes.axvspan(clip - 0.5, clip + 0.5, color="0.88", linewidth=0, zorder=0)
                legend["(mistake)"] = shade
            axes.set_title(panel.name, loc="left")
            axes.set_ylabel("Score less the mean")
            axes.spines[["top", "right"]].set_visible(False)
        axes.set_xlabel("Clip")
        axes.locator_params("x", integer=True)
        figure.legend(legend.values(), legend, loc="outside lower center", ncols=min(len(legend), 5), frameon=False)
