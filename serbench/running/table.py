"""A feature table for a whole corpus."""

import numpy as np
import pandas as pd

from serbench.cache.packs import read_vectors
from serbench.components.features import FeatureSet
from serbench.corpus.datasets import Dataset
from serbench.errors import RunError, summary
from serbench.planning.copies import CopyPlanner, Stretch
from serbench.planning.grid import View
from serbench.registry import Choice
from serbench.running.features import FeatureStock
from serbench.session import Session


def feature_table(session: Session, dataset: Dataset, features: Choice[FeatureSet]) -> pd.DataFrame:
    """A row per utterance, from the same cache as runs use."""
    view = View.of(session.identities, features)
    planner, clips = CopyPlanner(session, seed=0), dataset.clips
    everything = [
        Stretch(planner.copies(dataset.members[member], (), "train"), own.index.get_level_values(1).to_numpy())
        for member, own in clips.groupby(level=0)
    ]
    stock = FeatureStock(session)
    stock.need([view], everything)
    stock.extract()
    stock.note_warnings()
    everything = [stock.usable([view], stretch) for stretch in everything]
    kept = [(dataset.members.index(copies.manifest), row) for copies, rows in everything for row in rows]
    clips = clips.loc[kept]
    vectors = np.concatenate(
        [read_vectors(session.store, stock.location(view, copies))[rows] for copies, rows in everything]
    )
    name, width = features.spec.name, vectors.shape[1]
    try:
        names = features.component.column_names()
    except Exception as error:
        raise RunError(f"{name} raised {summary(error)}") from error
    columns = [f"{name}_{position}" for position in range(width)] if names is None else list(map(str, names))
    if len(set(columns)) != width or len(columns) != width:
        raise RunError(f"{name} has {len(set(columns))} distinct column names for {width} values")
    return pd.DataFrame(
        vectors, index=pd.Index(dataset.qualified(clips, "utterance").tolist(), name="utterance"), columns=columns
    )
