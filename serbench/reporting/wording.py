"""Titles, facts and cautions, as every output words them."""

from collections.abc import Mapping

from serbench.errors import count, shorten
from serbench.results.boards import Board
from serbench.results.breakdowns import Breakdown
from serbench.results.corpus_comparison import CorpusComparison
from serbench.results.entries import Entry
from serbench.tasks.metric import Metric

SHARED_SPEAKERS = "Speakers shared by training and test: not comparable with unseen speakers."
NORMALISED = "Normalised by {} using unlabelled test audio: not comparable with others."


def corpus_title(name: str, synthetic: bool) -> str:
    return f"{name} (synthetic speech)" if synthetic else name


def corpora_title(train_corpus: str, test_corpus: str, synthetic: bool) -> str:
    if test_corpus.rpartition("/")[0] == train_corpus:  # one of its own test sets
        return corpus_title(test_corpus, synthetic)
    return corpus_title(" -> ".join(dict.fromkeys([train_corpus, test_corpus])), synthetic)


def board_corpora(board: Board) -> str:
    return corpora_title(board.setting.train_corpus, board.setting.test_corpus, board.synthetic)


def board_title(board: Board) -> str:
    return f"{board.setting.experiment}: {board_corpora(board)}"


def figure_title(board: Board) -> str:
    """With its cautions, since a figure will travel alone."""
    words = []
    if board.setting.speakers_shared:
        words.append("speakers shared")
    if board.setting.normalize != "none":
        words.append(f"normalised by {board.setting.normalize}")
    return f"{board_title(board)} ({', '.join(words)})" if words else board_title(board)


def board_facts(board: Board) -> list[str]:
    """What was tested, in a line or two."""
    parts = [board.setting.split]
    if cell := board.any_totals:
        speaker = "speaker" if board.setting.speakers_shared else "unseen speaker"
        known = int((cell.speakers[:, 1] != "").sum())
        speakers = count(known, speaker) + (" and unknown ones" if known < len(cell.speakers) else "")
        parts += [count(cell.totals.clips, "clip"), speakers if known else "unknown speakers"]
        parts.append(board.task.described(len(cell.totals.tested)))
    seeds = [f"Mean of {len(board.seeds)} seeds, with their standard deviation (SD)"] if len(board.seeds) > 1 else []
    return [", ".join(parts), *_test_facts(board), *seeds]


def comparison_facts(comparison: CorpusComparison) -> list[str]:
    """A corpus is synthetic if every board that tests on it has synthetic speech."""
    boards = comparison.boards
    real = {board.setting.test_corpus for board in boards if not board.synthetic}
    corpora = dict.fromkeys(board.setting.test_corpus for board in boards)
    titles = ", ".join(corpus_title(name, synthetic=name not in real) for name in corpora)
    facts = [f"{boards[0].setting.split}: {titles}", *_test_facts(boards[0])]
    if boards[0].task.name != "emotion":
        facts.append(f"Target: {boards[0].task.name}")
    return facts


def _test_facts(board: Board) -> list[str]:
    if len(board.tests) > 1:
        return [f"Mean over {len(board.tests)} test conditions"]
    (test,) = board.tests
    if board.ladders:
        return [f"Tested on {test}, mean over {len(board.levels(test))} SNR levels"]
    return [] if test == "clean" else [f"Tested on {test}"]


def cautions(board: Board) -> list[str]:
    """Why its scores are ranked apart, if they are."""
    found = []
    if board.setting.speakers_shared:
        found.append(SHARED_SPEAKERS)
    if board.setting.normalize != "none":
        found.append(NORMALISED.format(board.setting.normalize))
    return found


def handicaps(board: Board) -> list[str]:
    """What holds its scores down, or puts one system's in doubt."""
    found = [untrained_caution(folds) for folds in board.untrained]
    for system, names in board.unanswered.items():
        found.append(f"{system} never answers {', '.join(names)}, which counts against it.")
    for entry in {entry.system: entry for entry in board.entries}.values():
        if board.is_contaminated(entry):
            found.append(f"{entry.system} was trained on this corpus, so it is not ranked.")
        if board.is_unaudited(entry):
            found.append(f"{entry.system} is unaudited: its predictions were made elsewhere, on unknown folds.")
        if board.is_partial(entry):
            found.append(f"{entry.system} lacks some test conditions, so it is not ranked. It is tested on the rest.")
    return found


def marks(board: Board, entry: Entry) -> str:
    """Those doubts, in a few words for its row."""
    found = []
    if board.is_contaminated(entry):
        found.append("contaminated")
    if board.is_unaudited(entry):
        found.append("unaudited")
    if board.is_partial(entry):
        found.append("partial")
    return ", ".join(found)


def comparison_handicaps(comparison: CorpusComparison) -> list[str]:
    return [f"{board_corpora(board)}: {handicap}" for board in comparison.boards for handicap in handicaps(board)]


def untrained_caution(folds: Mapping[str, int]) -> str:
    """`folds` counts, by class, the folds that test it and have none of it to train on."""
    listed = ", ".join(f"{name} ({count(number, 'fold')})" for name, number in folds.items())
    return f"Tested but absent from training, so never predicted there: {listed}."


def system_name(entry: Entry, joiner: str = ", ") -> str:
    return f"{entry.features}{joiner}{entry.classifier}" if entry.is_plain_pair else entry.system


def capitalised(title: str) -> str:
    return title[0].upper() + title[1:]


def metric_heading(metric: Metric) -> str:
    """Over a matrix of its values."""
    return f"{capitalised(metric.title)} (%)" if metric.in_per_cent else capitalised(metric.title)


def breakdown_notes(breakdown: Breakdown) -> list[str]:
    notes = []
    if breakdown.shared == []:
        notes.append("The groups share no label, so they cannot be compared.")
    elif breakdown.shared:
        notes.append(f"Over the labels that the groups share: {', '.join(breakdown.shared)}.")
    if breakdown.unknown_clips:
        notes.append(f"Not known, and left out: {count(breakdown.unknown_clips, 'clip')}.")
    if breakdown.narrow:
        notes.append(f"Left out for having too few of the labels: {shorten(', '.join(breakdown.narrow), 200)}.")
    return notes
