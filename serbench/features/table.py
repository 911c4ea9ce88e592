"""A feature table for a whole corpus."""

import numpy as np
import pandas as pd

from serbench.components.configured import Configured
from serbench.components.features import FeatureSet
from serbench.corpus.dataset import Dataset
from serbench.errors import RunError, summary
from serbench.execution.session import Session
from serbench.features.feature_store import FeatureStore
from serbench.features.packs import read_vectors
from serbench.features.probe import extractor_of
from serbench.planning.augmented import AugmentedCorpus, CorpusRows


def feature_table(session: Session, dataset: Dataset, features: Configured[FeatureSet]) -> pd.DataFrame:
    """A row per utterance, from the same cache as runs use."""
    extractor = extractor_of(session, features)
    parts = [
        CorpusRows(AugmentedCorpus.clean(dataset.members[member]), clips.index.get_level_values(1).to_numpy())
        for member, clips in dataset.clips.groupby(level=0)
    ]
    store = FeatureStore(session)
    store.need([extractor], parts)
    store.extract()
    store.note_warnings()
    parts = [store.usable([extractor], part) for part in parts]
    kept = [(dataset.members.index(corpus.manifest), row) for corpus, rows in parts for row in rows]
    utterances = dataset.qualified(dataset.clips.loc[kept], "utterance").tolist()
    vectors = np.concatenate(
        [read_vectors(session.store, store.location(extractor, corpus))[rows] for corpus, rows in parts]
    )
    return pd.DataFrame(vectors, pd.Index(utterances, name="utterance"), _column_names(features, vectors.shape[1]))


def _column_names(features: Configured[FeatureSet], width: int) -> list[str]:
    name = features.spec.name
    try:
        names = features.component.column_names()
    except Exception as error:
        raise RunError(f"{name} raised {summary(error)}") from error
    columns = [f"{name}_{position}" for position in range(width)] if names is None else list(map(str, names))
    if len(set(columns)) != width or len(columns) != width:
        raise RunError(f"{name} has {len(set(columns))} distinct column names for {width} values")
    return columns
