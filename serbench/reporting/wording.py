"""Titles, facts and cautions, as every output words them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from serbench.errors import count, shorten, some_of
from serbench.results.boards import Board
from serbench.results.breakdowns import Breakdown
from serbench.results.corpus_comparison import CorpusComparison
from serbench.results.entries import Entry
from serbench.tasks.metric import Metric

SHARED_SPEAKERS = "Speakers shared by training and test: not comparable with unseen speakers."
PRETRAINED = "it may have met the corpus in its own training."
NORMALISED = "Normalised by {} using unlabelled test audio: not comparable with others."


def corpus_title(name: str, synthetic: bool) -> str:
    return f"{name} (synthetic speech)" if synthetic else name


def corpora_title(train_corpus: str, test_corpus: str, synthetic: bool) -> str:
    if test_corpus.rpartition("/")[0] == train_corpus:  # one of its own test sets
        return corpus_title(test_corpus, synthetic)
    return corpus_title(" -> ".join(dict.fromkeys([train_corpus, test_corpus])), synthetic)


def board_corpora(board: Board) -> str:
    title = corpora_title(board.setting.train_corpus, board.setting.test_corpus, board.synthetic)
    return f"{title} (subset)" if board.is_subset else title


def board_title(board: Board) -> str:
    return f"{board.setting.experiment}: {board_corpora(board)}"


def figure_title(board: Board) -> str:
    """With its cautions, since a figure will travel alone."""
    words = _protocol_caveats(board)
    return f"{board_title(board)} ({', '.join(words)})" if words else board_title(board)


def _protocol_caveats(board: Board) -> list[str]:
    words = ["speakers shared"] if board.setting.speakers_shared else []
    return words if board.setting.normalize == "none" else [*words, f"normalised by {board.setting.normalize}"]


def caveats(boards: Sequence[Board]) -> str:
    """In a few words, for a CSV file, which has no caption."""
    words = _protocol_caveats(boards[0])
    for board in boards:
        if board.is_subset:
            words.append(f"{board.setting.test_corpus} is a subset")
        if board.synthetic:
            words.append("synthetic speech")
    return "; ".join(dict.fromkeys(words))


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
    corpora = {board.setting.test_corpus: " (subset)" if board.is_subset else "" for board in boards}
    titles = ", ".join(corpus_title(name, synthetic=name not in real) + mark for name, mark in corpora.items())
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
    elif board.is_pretrained(entry):
        found.append("pretrained")
    if board.is_unaudited(entry):
        found.append("unaudited")
    if board.is_partial(entry):
        found.append("partial")
    return ", ".join(found)


def marks_over(boards: Sequence[Board], entry: Entry) -> str:
    """Those that it has on any of these."""
    doubts = (marks(board, entry) for board in boards if entry in board.cells_by_entry)
    return ", ".join(dict.fromkeys(word for words in doubts for word in words.split(", ") if word))


def comparison_handicaps(comparison: CorpusComparison) -> list[str]:
    """Each once, with the boards that have it unless they all do."""
    where = defaultdict(list)
    for board in comparison.boards:
        for handicap in handicaps(board):
            where[handicap].append(board_corpora(board))
    return [
        handicap if len(boards) == len(comparison.boards) else f"{some_of(boards, 3)}: {handicap}"
        for handicap, boards in where.items()
    ]


def untrained_caution(folds: Mapping[str, int]) -> str:
    """`folds` counts, by class, the folds that test it and have none of it to train on."""
    listed = ", ".join(f"{name} ({count(number, 'fold')})" for name, number in folds.items())
    return f"Tested but absent from training, so never predicted there: {listed}."


def entry_name(entry: Entry) -> str:
    """With its training set, if that is worth naming."""
    name = entry.system
    if entry.is_augmented:
        name += f" trained on {entry.train}"
    return name if entry.train_share == 1 else f"{name} ({entry.shown('train_share')} of the speakers)"


def marked_name(board: Board, entry: Entry) -> str:
    doubts = marks(board, entry)
    return f"{entry_name(entry)} ({doubts})" if doubts else entry_name(entry)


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
