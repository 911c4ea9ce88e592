"""The built-in splits."""

import serbench
from serbench_plugins.splits.cross_corpus import CrossCorpus
from serbench_plugins.splits.fold_files import FoldFiles
from serbench_plugins.splits.holdout import Holdout
from serbench_plugins.splits.leave_one_corpus_out import LeaveOneCorpusOut
from serbench_plugins.splits.leave_one_out import LeaveOneOut
from serbench_plugins.splits.leave_one_speaker_out import LeaveOneSpeakerOut
from serbench_plugins.splits.official import Official
from serbench_plugins.splits.speaker_folds import SpeakerFolds
from serbench_plugins.splits.speaker_pairs import SpeakerPairs
from serbench_plugins.splits.transfer import Transfer


@serbench.hookimpl
def serbench_splits() -> dict[str, type[serbench.Split]]:
    return {
        "speaker_folds": SpeakerFolds,
        "leave_one_speaker_out": LeaveOneSpeakerOut,
        "holdout": Holdout,
        "speaker_pairs": SpeakerPairs,
        "cross_corpus": CrossCorpus,
        "leave_one_corpus_out": LeaveOneCorpusOut,
        "transfer": Transfer,
        "leave_one_out": LeaveOneOut,
        "official": Official,
        "fold_files": FoldFiles,
    }
