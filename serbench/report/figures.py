"""Figures as plain data that a worker can draw. Colours suit colour-blind readers."""

import io
import textwrap
import warnings
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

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
            self.draw(figure)
            width = round(figure.get_figwidth() * 13)
            figure.suptitle("\n".join(textwrap.fill(line, width) for line in self.title.splitlines()), fontsize=9)
            images = []
            for kind in FORMATS:
                buffer = io.BytesIO()
                figure.savefig(buffer, format=kind, dpi=150, metadata={"CreationDate": None} if kind == "pdf" else None)
                figure.set_layout_engine("none")  # the first layout serves every format
                images.append(buffer.getvalue())
        return images

    def draw(self, figure: "Canvas") -> None:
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

    def draw(self, figure: "Canvas") -> None:
        axes = figure.add_subplot()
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

    def draw(self, figure: "Canvas") -> None:
        axes = figure.add_subplot()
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
            for emotion, own, colour, marker in zip(
                panel.scores, scores, cycle(OKABE_ITO), cycle("os^vDPX"), strict=False
            ):
                width = 1.8 if emotion == self.truth else 0.6
                legend[emotion] = axes.plot(clips, own, color=colour, marker=marker, markersize=3.5, linewidth=width)[0]
            for clip in clips[panel.wrong]:
                shade = axes.axvspan(clip - 0.5, clip + 0.5, color="0.88", linewidth=0, zorder=0)
                legend["(mistake)"] = shade
            axes.set_title(panel.name, loc="left")
            axes.set_ylabel("Score less the mean")
            axes.spines[["top", "right"]].set_visible(False)
        axes.set_xlabel("Clip")
        axes.locator_params("x", integer=True)
        figure.legend(legend.values(), legend, loc="outside lower center", ncols=min(len(legend), 5), frameon=False)
