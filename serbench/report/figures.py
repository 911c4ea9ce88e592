"""Figures as plain data that a worker can draw. Colours suit colour-blind readers."""

import io
import textwrap
import warnings
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ("pdf", "png")
OKABE_ITO = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_STYLE: dict[Any, Any] = {"text.parse_math": False, "font.size": 9, "axes.titlesize": 9, "pdf.fonttype": 42}
_MOST_ANNOTATED = 15


@dataclass(frozen=True)
class Figure:
    """A task that returns the figure's bytes in each of `FORMATS`."""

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
            axes = figure.add_subplot()
            self.draw(axes)
            width = round(figure.get_figwidth() * 13)
            figure.suptitle("\n".join(textwrap.fill(line, width) for line in self.title.splitlines()), fontsize=9)
            images = []
            for kind in FORMATS:
                buffer = io.BytesIO()
                figure.savefig(buffer, format=kind, dpi=150, metadata={"CreationDate": None} if kind == "pdf" else None)
                figure.set_layout_engine("none")  # the first layout serves every format
                images.append(buffer.getvalue())
        return images

    def draw(self, axes: "Axes") -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class Curve:
    """`trained` says which of the levels the training set holds."""

    name: str
    errors: list[float]
    trained: list[bool]
    highlighted: bool


@dataclass(frozen=True)
class SnrCurves(Figure):
    """Error against the test's SNR."""

    snr_db: list[float]
    curves: list[Curve]

    def draw(self, axes: "Axes") -> None:
        figure: Any = axes.figure
        figure.set_size_inches(6.4, 4.2)
        legend = {}
        looks = zip(cycle(OKABE_ITO), cycle(["-", "--", "-.", ":"]))
        for curve in sorted(self.curves, key=lambda curve: not curve.highlighted):
            percent = 100 * np.array(curve.errors)
            if curve.highlighted:
                colour, dashes = next(looks)
                look = {
                    "color": colour,
                    "linestyle": dashes,
                    "marker": "o",
                    "markersize": 4,
                    "markevery": curve.trained,
                }
                legend[textwrap.fill(curve.name, 50)] = axes.plot(self.snr_db, percent, **look)[0]  # type: ignore[arg-type]
            else:
                legend["the others"] = axes.plot(self.snr_db, percent, color="0.82", linewidth=0.7, zorder=1)[0]
        dotted = any(curve.highlighted and any(curve.trained) for curve in self.curves)
        axes.legend(legend.values(), legend, title="dots: levels in training" if dotted else None, frameon=False)
        axes.set(xlabel="SNR of the test (dB)", ylabel="Error (%)")
        axes.grid(color="0.93")
        axes.set_axisbelow(True)
        axes.spines[["top", "right"]].set_visible(False)


@dataclass(frozen=True)
class Confusion(Figure):
    """A confusion matrix whose rows sum to 1."""

    true: list[str]
    predicted: list[str]
    shares: list[list[float]]

    def draw(self, axes: "Axes") -> None:
        figure: Any = axes.figure
        side = min(max(len(self.predicted), 5), 24)
        figure.set_size_inches(1.6 + 0.45 * side, 1.7 + 0.42 * side)
        axes.pcolormesh(self.shares, cmap="Blues", vmin=0, vmax=1, edgecolors="white", linewidth=0.5)
        axes.set_xticks(np.arange(len(self.predicted)) + 0.5, self.predicted, rotation=40, ha="right")
        axes.set_yticks(np.arange(len(self.true)) + 0.5, self.true)
        axes.set(xlabel="Predicted", ylabel="True", frame_on=False)
        axes.tick_params(length=0)
        axes.invert_yaxis()
        for (row, column), share in np.ndenumerate(self.shares) if len(self.predicted) <= _MOST_ANNOTATED else ():
            colour = "white" if share > 0.6 else "black"
            axes.text(column + 0.5, row + 0.5, f"{share:.2f}", ha="center", va="center", color=colour, in_layout=False)
