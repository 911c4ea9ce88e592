"""A run's findings in plain sentences, drawn from its scores."""

from collections.abc import Iterator

import pandas as pd

from serbench.errors import count
from serbench.results.boards import Board, Entry, corpus_title
from serbench.results.metrics import UAR, Metric
from serbench.results.results import Results
from serbench.results.series import Series

MOST_BOARDS = 4
MOST_NAMED = 3


def findings(results: Results) -> dict[str, list[str]]:
    """By heading."""
    found: dict[str, list[str]] = {}
    if failed := int((results.scores["status"] == "failed").sum()):
        found["Failures"] = [f"{failed:,} of {count(len(results.scores), 'cell')} failed, and have no score."]
    for series in results.series:
        found.setdefault(series.first["experiment"], []).extend(_series(series))
    return found


def _series(series: Series) -> Iterator[str]:
    if len(series.boards) > 1:
        yield from _across_corpora(series)
    boards = [board for board in series.boards if not (series.is_matrix and board.is_transfer)] or series.boards
    for board in boards[:MOST_BOARDS]:
        if pd.notna(board.ranking["score"].iloc[0]):
            yield " ".join([_leader(board), *_ties(board), *_conditions(board), *board.cautions])
        else:
            yield f"{_where(board)}, no entry completed all its cells."
    yield from series.warnings


def _across_corpora(series: Series) -> Iterator[str]:
    ranks, where = series.mean_ranks["mean_rank"].dropna(), corpus_title("the corpora", series.synthetic)
    if failed := [_name(entry) for entry in series.mean_ranks.index[len(ranks) :]]:
        yield f"Not ranked across {where}, for having failed on some: {_some_of(failed)}."
    if len(ranks) > 1:
        verb = "shares" if ranks.iloc[1] == ranks.iloc[0] else "has"
        yield f"Across {where}, {_name(ranks.index[0])} {verb} the best mean rank: {ranks.iloc[0]:.2f} of {len(ranks)}."
    if len(ranks) and series.tested_both_ways:
        cost = _cost(series.metric, *series.within_and_across(ranks.index[0]))
        yield f"A change of corpus {cost} for {_name(ranks.index[0])}{' on synthetic speech' * series.synthetic}."


def _some_of(names: list[str]) -> str:
    more = [count(len(names) - MOST_NAMED, "other")] if len(names) > MOST_NAMED else []
    return "; ".join([*names[:MOST_NAMED], *more])


def _where(board: Board) -> str:
    train, test = board.first[["train_corpus", "test_corpus"]]
    return corpus_title(
        f"Trained on {train} and tested on {test}" if board.is_transfer else f"On {test}", board.first["synthetic"]
    )


def _name(entry: Entry) -> str:
    features, classifier, train = entry
    return f"{features} with {classifier}" + f" trained on {train}" * (train != "clean")


def _leader(board: Board) -> str:
    entry, best = board.ranking.index[0], board.ranking.iloc[0]
    verb = "leads with" if len(board.ranking) > 1 else "reaches"
    is_mean = len(board.cells) > len(board.ranking)
    spread = (
        "no interval: fewer than three speakers"
        if pd.isna(best["score_low"])
        else f"95% interval {best['score_low']:.3f} to {best['score_high']:.3f}"
    )
    if board.metric is UAR:
        spread += f"; chance is {board.chance:.3f}"
    article = "a mean" if is_mean else "an" if board.metric.title[0] in "aF" else "a"
    score = f"{article} {board.metric.title} of {best['score']:.3f} ({spread})"
    return f"{_where(board)}, {_name(entry)} {verb} {score}."


def _ties(board: Board) -> Iterator[str]:
    others = board.ranking.iloc[1:].dropna(subset="p_leader")
    tied = [_name(entry) for entry in others.index[others["tied"].astype(bool)]]
    if tied:
        yield f"It cannot be told apart from {_some_of(tied)}."
    elif len(others):
        yield "It is significantly ahead of every other entry that ran."


def _conditions(board: Board) -> Iterator[str]:
    """The leader's worst test against its clean or best one, and what its training set has gained over clean speech."""
    leader = board.ranking.index[0]
    cells = board.cells[(board.cells[["features", "classifier", "train"]] == list(leader)).all(axis=1)]
    if len(cells) > 1:
        merit, clean = board.metric.sign * cells["score"], cells["test"] == "clean"
        base = cells.loc[(merit[clean] if clean.any() else merit).idxmax()]
        worst = cells.loc[merit.drop(base.name).idxmin()]
        cost = _cost(board.metric, base["score"], worst["score"])
        yield f"Testing on {_test(worst)} in place of {_test(base)} {cost}."
    plain = board.ranking["score"].get((*leader[:2], "clean"))
    if leader[2] != "clean" and pd.notna(plain):
        yield f"Training on clean speech alone {_cost(board.metric, board.ranking['score'].iloc[0], plain)}."


def _test(cell: pd.Series) -> str:
    return cell["test"] + ("" if pd.isna(cell["snr_db"]) else f" at {cell['snr_db']:g} dB")


def _cost(metric: Metric, before: float, after: float) -> str:
    verb = "costs" if metric.sign * after <= metric.sign * before else "gains"
    return f"{verb} {100 * abs(before - after):.1f} points of {metric.title} ({before:.3f} to {after:.3f})"
