"""The built-in splits."""

import serbench
from serbench_plugins.splits.cross_corpus import CrossCorpus
from serbench_plugins.splits.fold_files import FoldFiles
from serbench_plugins.splits.holdout import Holdout
from serbench_plugins.splits.leave_one_corpus_out import LeaveOneCorpusOut
from serbench_plugins.splits.leave_one_speaker_out import LeaveOneSpeakerOut
from serbench_plugins.splits.speaker_folds import SpeakerFolds
from serbench_plugins.splits.speaker_pairs import SpeakerPairs


@serbench.hookimpl
def serbench_splits() -> dict[str, type[serbench.Split]]:
    return {
        "speaker_folds": SpeakerFolds,
        "leave_one_speaker_out": LeaveOneSpeakerOut,
        "holdout": Holdout,
        "speaker_pairs": SpeakerPairs,
        "cross_corpus": CrossCorpus,
        "leave_one_corpus_out": LeaveOneCorpusOut,
        "fold_files": FoldFiles,
    }
