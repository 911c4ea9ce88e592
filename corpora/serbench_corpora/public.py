"""The loaders of public corpora, by name."""

import serbench
from serbench_corpora.aesdd import Aesdd
from serbench_corpora.ased import Ased
from serbench_corpora.cafe import Cafe
from serbench_corpora.casia import Casia
from serbench_corpora.cremad import CremaD
from serbench_corpora.emns import Emns
from serbench_corpora.emodb import EmoDb
from serbench_corpora.emotale import EmoTale
from serbench_corpora.emovdb import EmovDb
from serbench_corpora.emovo import Emovo
from serbench_corpora.emozionalmente import Emozionalmente
from serbench_corpora.enterface import Enterface
from serbench_corpora.esd import Esd
from serbench_corpora.iemocap import Iemocap
from serbench_corpora.iitkgp import Iitkgp
from serbench_corpora.jlcorpus import JlCorpus
from serbench_corpora.mead import Mead
from serbench_corpora.meld import Meld
from serbench_corpora.mesd import Mesd
from serbench_corpora.mspimprov import MspImprov
from serbench_corpora.msppodcast import MspPodcast
from serbench_corpora.nemo import Nemo
from serbench_corpora.oreau import Oreau
from serbench_corpora.ravdess import Ravdess
from serbench_corpora.resd import Resd
from serbench_corpora.savee import Savee
from serbench_corpora.shemo import Shemo
from serbench_corpora.spanish import Spanish
from serbench_corpora.subesco import Subesco
from serbench_corpora.tess import Tess
from serbench_corpora.turevdb import TurevDb
from serbench_corpora.urdu import Urdu
from serbench_corpora.woogles import Woogles

PUBLIC: dict[str, type[serbench.Corpus]] = {
    "aesdd": Aesdd,
    "ased": Ased,
    "cafe": Cafe,
    "casia": Casia,
    "cremad": CremaD,
    "emns": Emns,
    "emodb": EmoDb,
    "emotale": EmoTale,
    "emovdb": EmovDb,
    "emovo": Emovo,
    "emozionalmente": Emozionalmente,
    "enterface": Enterface,
    "esd": Esd,
    "iemocap": Iemocap,
    "iitkgp": Iitkgp,
    "jlcorpus": JlCorpus,
    "mead": Mead,
    "meld": Meld,
    "mesd": Mesd,
    "mspimprov": MspImprov,
    "msppodcast": MspPodcast,
    "nemo": Nemo,
    "oreau": Oreau,
    "ravdess": Ravdess,
    "resd": Resd,
    "savee": Savee,
    "shemo": Shemo,
    "spanish": Spanish,
    "subesco": Subesco,
    "tess": Tess,
    "turevdb": TurevDb,
    "urdu": Urdu,
    "woogles": Woogles,
}
