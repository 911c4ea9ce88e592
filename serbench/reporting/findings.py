"""A run's findings in plain sentences, drawn from its scores."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from serbench.errors import count, some_of
from serbench.reporting.outline import Outline
from serbench.reporting.wording import cautions, comparison_handicaps, corpus_title, entry_name, marked_name
from serbench.results.boards import Board
from serbench.results.corpus_comparison import CorpusComparison
from serbench.results.entries import Cell, mean_of
from serbench.tasks.metric import Metric

MOST_BOARDS = 4
MOST_NAMED = 3


class Finding(NamedTuple):
    """`anchor` is the place on the page that shows it."""

    text: str
    anchor: str


def findings(outline: Outline) -> dict[str, list[Finding]]:
    """By heading."""
    results = outline.results
    found: dict[str, list[Finding]] = {}
    if failed := int((results.scores["status"] == "failed").sum()):
        text = f"{failed:,} of {count(len(results.scores), 'cell')} failed, and have no score."
        found["Failures"] = [Finding(text, "left-out")]
    for comparison in results.comparisons:
        found.setdefault(comparison.boards[0].setting.experiment, []).extend(_of_comparison(outline, comparison))
    return found


def _of_comparison(outline: Outline, comparison: CorpusComparison) -> Iterator[Finding]:
    if len(comparison.boards) > 1:
        yield from (Finding(text, outline.section_of[comparison].anchor) for text in _across_corpora(comparison))
    within = [board for board in comparison.boards if not board.is_transfer]
    boards = within if comparison.is_matrix and within else comparison.boards
    for board in boards[:MOST_BOARDS]:
        if board.ranked:
            text = " ".join([_leader(board), *_ties(board), *_conditions(board), *cautions(board)])
        elif board.ran:
            text = f"{_where(board)}, no system can be ranked."
        else:
            text = f"{_where(board)}, no system completed all its cells."
        yield Finding(text, outline.section_of[board].anchor)
    foremost = outline.section_of.get(comparison) or outline.section_of[comparison.boards[0]]
    yield from (Finding(handicap, foremost.anchor) for handicap in comparison_handicaps(comparison))


def _across_corpora(comparison: CorpusComparison) -> Iterator[str]:
    ranks = comparison.mean_ranks["mean_rank"].dropna().tolist()
    where, leader = corpus_title("the corpora", comparison.synthetic), comparison.entries[0]
    for has_failed, reason in ((True, "having failed on some"), (False, "having no comparable score on some")):
        unranked = comparison.entries[len(ranks) :]
        if names := [entry_name(entry) for entry in unranked if comparison.has_failed(entry) == has_failed]:
            yield f"Not ranked across {where}, for {reason}: {some_of(names, MOST_NAMED, '; ')}."
    if len(ranks) > 1:
        verb = "shares" if ranks[1] == ranks[0] else "has"
        yield f"Across {where}, {entry_name(leader)} {verb} the best mean rank: {ranks[0]:.2f} of {len(ranks)}."
    if ranks and comparison.tested_both_ways:
        within, across = (comparison.mean_score(leader, is_transfer) for is_transfer in (False, True))
        speech = " on synthetic speech" if comparison.synthetic else ""
        yield f"A change of corpus {_cost(comparison.metric, within, across)} for {entry_name(leader)}{speech}."


def _where(board: Board) -> str:
    """With its labels, split and rivals, since another experiment may have others on the same corpus."""
    train, test = board.setting.train_corpus, board.setting.test_corpus
    where = f"On {test}" if train == board.tested_corpus else f"Trained on {train} and tested on {test}"
    where = corpus_title(where, board.synthetic) + (" (subset)" if board.is_subset else "")
    labels = f"{board.task.described(len(board.any_totals.totals.tested))} and " if board.any_totals else ""
    rivals = f", among the {len(board.ranked):,} systems of {board.setting.experiment}" if len(board.ranked) > 1 else ""
    return f"{where}, with {labels}the split {board.setting.split}{rivals}"


def _leader(board: Board) -> str:
    best, metric = board.ranking.iloc[0], board.metric
    verb = "leads with" if len(board.ranked) > 1 else "reaches"
    if pd.isna(best["score_low"]):
        spread = "no interval: fewer than three speakers"
    else:
        spread = f"95% interval {best['score_low']:.3f} to {best['score_high']:.3f}"
    if len(board.seeds) > 1:
        spread += f"; standard deviation {best['seed_sd']:.3f} over {len(board.seeds)} seeds"
    if metric.has_chance:
        spread += f"; chance is {board.chance:.3f}"
    article = "an" if metric.title[0] in "aFM" else "a"
    if len(board.cells_of(board.entries[0])) > 1:
        article = "a mean"
    score = f"{article} {metric.title} of {best['score']:.3f} ({spread})"
    return f"{_where(board)}, {marked_name(board, board.entries[0])} {verb} {score}."


def _ties(board: Board) -> Iterator[str]:
    verdicts = {entry: tied for entry, tied in zip(board.entries, board.ranking["tied"], strict=True) if pd.notna(tied)}
    if tied := [entry_name(entry) for entry, is_tied in verdicts.items() if is_tied]:
        yield f"It cannot be told apart from {some_of(tied, MOST_NAMED, '; ')}."
    elif verdicts and len(board.ranked) > 1:
        others = "system that ran" if board.ranked == board.ran else "ranked system"
        yield f"It is significantly ahead of every other {others}."


def _conditions(board: Board) -> Iterator[str]:
    """The leader's worst test against its clean or best one, and what its training set has gained over clean speech."""
    leader, metric = board.entries[0], board.metric
    cells = board.cells_of(leader)
    scores = {test: mean_of(cell for cell in cells if _test(cell) == test) for test in dict.fromkeys(map(_test, cells))}
    if len(scores) > 1:
        base = "clean" if "clean" in scores else max(scores, key=lambda test: metric.sign * scores[test])
        worst = min((test for test in scores if test != base), key=lambda test: metric.sign * scores[test])
        yield f"Testing on {worst} in place of {base} {_cost(metric, scores[base], scores[worst])}."
    plain = board.scores.get(leader._replace(train="clean"))
    if leader.is_augmented and plain is not None and pd.notna(plain):
        yield f"Training on clean speech alone {_cost(metric, board.scores[leader], plain)}."


def _test(cell: Cell) -> str:
    return cell["test"] if pd.isna(cell["snr_db"]) else f"{cell['test']} at {cell['snr_db']:g} dB"


def _cost(metric: Metric, before: float, after: float) -> str:
    verb = "costs" if metric.sign * after <= metric.sign * before else "gains"
    change = abs(before - after)
    amount = f"{100 * change:.1f} points of" if metric.is_fraction else f"{change:.3f} in"
    return f"{verb} {amount} {metric.title} ({before:.3f} to {after:.3f})"
