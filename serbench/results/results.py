"""A run folder, with its leaderboards."""

from functools import cached_property

from serbench.results.boards import Board, boards
from serbench.results.corpus_comparison import CorpusComparison, corpus_comparisons
from serbench.results.names import with_names_for_people
from serbench.results.run_folder import RunFolder


class Results(RunFolder):
    """A run's results as pandas tables. Opening one needs no audio, cache or plugin."""

    @cached_property
    def boards(self) -> list[Board]:
        """A leaderboard per experiment, split and pair of corpora, with its matrices and tests."""
        return list(boards(self))

    @cached_property
    def comparisons(self) -> list[CorpusComparison]:
        """The boards grouped by experiment and split, with their ranks and matrices across corpora."""
        return corpus_comparisons(self.boards)

    def for_people(self) -> "Results":
        """The same, under the names that reports and the terminal show."""
        shown = Results.__new__(Results)
        shown.folder, shown.totals = self.folder, self.totals
        shown.record, shown.scores = with_names_for_people(self.record, self.scores)
        return shown

    def __repr__(self) -> str:
        return f"Results({str(self.folder)!r})"
