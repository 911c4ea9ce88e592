"""A run's findings in plain sentences, drawn from its scores."""

from collections.abc import Iterator

import pandas as pd

from serbench.errors import count
from serbench.results.boards import Board, Entry, corpus_title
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
    if len(series.boards) > 1 and (ranks := series.mean_ranks)["cells"].iloc[0]:
        best = ranks.index[0]
        if len(ranks) > 1:
            where = corpus_title("the corpora", series.synthetic)
            rank = ranks["mean_rank"].iloc[0]
            verb = "shares" if ranks["mean_rank"].iloc[1] == rank else "has"
            yield f"Across {where}, {_name(best)} {verb} the best mean rank: {rank:.2f} of {len(ranks)}."
        within, across = series.within_and_across(best)
        if pd.notna(within - across):
            yield (
                f"A change of corpus {_cost(within, across)} for {_name(best)}"
                + " on synthetic speech" * series.synthetic
                + "."
            )
    boards = [board for board in series.boards if not (series.is_matrix and board.is_transfer)] or series.boards
    for board in boards[:MOST_BOARDS]:
        if pd.notna(board.ranking["uar"].iloc[0]):
            yield " ".join([_leader(board), *_ties(board), *_conditions(board), *board.cautions])
        else:
            yield f"{_where(board)}, no entry completed all its cells."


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
    mean = "mean " * (len(board.cells) > len(board.ranking))
    spread = (
        "no interval: fewer than three speakers"
        if pd.isna(best["uar_low"])
        else f"95% interval {best['uar_low']:.3f} to {best['uar_high']:.3f}"
    )
    score = f"a {mean}UAR of {best['uar']:.3f} ({spread}; chance is {board.chance:.3f})"
    return f"{_where(board)}, {_name(entry)} {verb} {score}."


def _ties(board: Board) -> Iterator[str]:
    others = board.ranking.iloc[1:].dropna(subset="p_leader")
    tied = [_name(entry) for entry in others.index[others["tied"].astype(bool)]]
    if tied:
        more = [count(len(tied) - MOST_NAMED, "other")] * (len(tied) > MOST_NAMED)
        yield f"It cannot be told apart from {'; '.join([*tied[:MOST_NAMED], *more])}."
    elif len(others):
        yield "It is significantly ahead of every other entry that ran."


def _conditions(board: Board) -> Iterator[str]:
    """The leader's worst test against its clean or best one, and what its training set has gained over clean speech."""
    leader = board.ranking.index[0]
    cells = board.cells[(board.cells[["features", "classifier", "train"]] == list(leader)).all(axis=1)]
    if len(cells) > 1:
        clean = cells[cells["test"] == "clean"]
        base = cells.loc[(clean if len(clean) else cells)["uar"].idxmax()]
        worst = cells.loc[cells["uar"].drop(base.name).idxmin()]
        yield f"Testing on {_test(worst)} in place of {_test(base)} {_cost(base['uar'], worst['uar'])}."
    plain = board.ranking["uar"].get((*leader[:2], "clean"))
    if leader[2] != "clean" and pd.notna(plain):
        yield f"Training on clean speech alone {_cost(board.ranking['uar'].iloc[0], plain)}."


def _test(cell: pd.Series) -> str:
    return cell["test"] + ("" if pd.isna(cell["snr_db"]) else f" at {cell['snr_db']:g} dB")


def _cost(before: float, after: float) -> str:
    verb = "costs" if after <= before else "gains"
    return f"{verb} {100 * abs(before - after):.1f} points of UAR ({before:.3f} to {after:.3f})"
