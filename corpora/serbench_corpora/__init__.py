"""The built-in corpus loaders."""

import serbench
from serbench_corpora.cremad import CremaD
from serbench_corpora.demo import Demo
from serbench_corpora.emodb import EmoDb
from serbench_corpora.folders import Folders
from serbench_corpora.iemocap import Iemocap
from serbench_corpora.iitkgp import Iitkgp
from serbench_corpora.integrated import Integrated
from serbench_corpora.kaldi import Kaldi
from serbench_corpora.ravdess import Ravdess
from serbench_corpora.savee import Savee
from serbench_corpora.spanish import Spanish
from serbench_corpora.table import Table
from serbench_corpora.tess import Tess
from serbench_corpora.woogles import Woogles


@serbench.hookimpl
def serbench_corpora() -> dict[str, type[serbench.Corpus]]:
    return {
        "demo": Demo,
        "emodb": EmoDb,
        "cremad": CremaD,
        "savee": Savee,
        "ravdess": Ravdess,
        "tess": Tess,
        "iemocap": Iemocap,
        "iitkgp": Iitkgp,
        "woogles": Woogles,
        "spanish": Spanish,
        "integrated": Integrated,
        "table": Table,
        "folders": Folders,
        "kaldi": Kaldi,
    }
