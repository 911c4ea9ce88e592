"""Figures as plain data that a worker can draw. Colours suit colour-blind readers."""

import io
import textwrap
import warnings
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure as Canvas

FORMATS = ("pdf", "svg")
OKABE_ITO = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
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
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


@dataclass(frozen=True)
class Figure:
    """A job that returns the figure's bytes in each of `FORMATS`."""

    title: str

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
            for kind in FORMATS:
                buffer = io.BytesIO()
                figure.savefig(buffer, format=kind, metadata=_UNDATED[kind])
                figure.set_layout_engine("none")  # the first layout serves every format
                images.append(buffer.getvalue())
        return images

    def wrapped_title(self, inches: float) -> str:
        return "\n".join(textwrap.fill(line, round(13 * inches)) for line in self.title.splitlines())

    def draw(self, figure: "Canvas") -> None:
        raise NotImplementedError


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

    def draw(self, figure: "Canvas") -> None:
        axes = figure.add_subplot()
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
class HeatMap(Figure):
    """A matrix of values on a fixed `scale`. `axis_names` are those of its rows and its columns."""

    rows: list[str]
    columns: list[str]
    values: list[list[float | str]]
    axis_names: tuple[str, str]
    number: str
    scale: tuple[float, float]

    @classmethod
    def of(
        cls, title: str, table: "pd.DataFrame", axis_names: tuple[str, str], number: str, scale: tuple[float, float]
    ) -> "HeatMap":
        rows, columns = ([textwrap.fill(str(name), 28) for name in names] for names in table.axes)
        return cls(title, rows, columns, table.to_numpy().tolist(), axis_names, number, scale)

    def draw(self, figure: "Canvas") -> None:
        """Laid out by hand in units of a cell, since ticks and a layout engine would take most of the time."""
        from matplotlib import colormaps
        from matplotlib.collections import PolyCollection
        from matplotlib.transforms import Affine2D

        (low, high), (rows, columns) = self.scale, np.shape(self.values)
        left, below = (
            0.17 * max(len(line) for name in names for line in name.splitlines() or [""])
            for names in (self.rows, self.columns)
        )
        width = max(left + 0.8 + columns + 0.3, 0.7 * below + columns + 0.3, 8)
        top, bottom = 0.3 + 0.4 * len(self.wrapped_title(width * _CELL_WIDTH).splitlines()), 1.2 + 0.75 * below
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
        shares = (np.array(numbers) - low) / (high - low)
        squares = [[(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)] for y, x in np.ndindex(rows, columns)]
        colours = colormaps["Blues"](shares.ravel())
        figure.add_artist(
            PolyCollection(squares, facecolors=colours, edgecolors="white", linewidths=0.5, transform=cells)
        )
        for (y, x), value in np.ndenumerate(np.array(self.values, object)) if rows * columns <= _MOST_ANNOTATED else ():
            shown = value if isinstance(value, str) else "failed" if np.isnan(value) else self.number.format(value)
            write(x + 0.5, y + 0.5, shown, color="white" if shares[y, x] > 0.6 else "black")
        for y, name in enumerate(self.rows):
            write(-0.1, y + 0.5, name, "right")
        for x, name in enumerate(self.columns):
            write(x + 0.55, rows + 0.2, name, "right", rotation=40)
        write(-left - 0.5, rows / 2, self.axis_names[0], rotation=90)
        write(columns / 2, rows + bottom - 0.4, self.axis_names[1])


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
    """Classifiers' responses to the clips of one emotion, a panel each, with their mistakes shaded."""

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
                panel.scores, scores, cycle(OKABE_ITO), cycle("os^vDPX"), strict=False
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
