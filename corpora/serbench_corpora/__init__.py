"""The built-in corpus loaders. Those of public corpora are listed in public.py."""

import serbench
from serbench_corpora.demo import Demo
from serbench_corpora.emobox import EmoBox
from serbench_corpora.folders import Folders
from serbench_corpora.integrated import Integrated
from serbench_corpora.kaldi import Kaldi
from serbench_corpora.public import PUBLIC
from serbench_corpora.table import Table


@serbench.hookimpl
def serbench_corpora() -> dict[str, type[serbench.Corpus]]:
    return PUBLIC | {
        "demo": Demo,
        "emobox": EmoBox,
        "integrated": Integrated,
        "table": Table,
        "folders": Folders,
        "kaldi": Kaldi,
    }
