"""Labelling files with a saved model."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from serbench.corpus.unlabelled import unlabelled_files
from serbench.execution.session import Session
from serbench.features.feature_store import FeatureStore
from serbench.features.reading import FeatureReader
from serbench.models.file import ModelFile
from serbench.models.opened import open_model
from serbench.models.seal import refuse_if_changed
from serbench.models.windows import Windows
from serbench.planning.augmented import AugmentedCorpus, CorpusRows


def predict_files(
    session: Session, file: ModelFile, paths: Sequence[Path], trust: Collection[str], windows: Windows
) -> pd.DataFrame:
    """A row per recording, or per window of one."""
    manifest = unlabelled_files(session, paths, windows)
    opened = open_model(session, file, trust)
    opened.check_enough(len(manifest.spans))
    is_cut = any(span.end for span in manifest.spans)
    if is_cut and not windows.are_asked_for:
        session.notices.note(windows.note())

    extractors = opened.feed.extractors
    everything = CorpusRows(AugmentedCorpus.clean(manifest), np.arange(len(manifest.spans)))
    store = FeatureStore(session)
    store.need(extractors, [everything])
    store.extract()
    store.note_warnings()
    rows = store.usable(extractors, everything).rows
    groups = np.where(np.isin(everything.rows, rows), 0, -1) if opened.is_normalised else None
    features = FeatureReader(session.store, {0: store.table(opened.feed, everything.corpus, groups)}).features(
        ((0, rows),)
    )
    columns = ["file", "start", "end"] if is_cut or windows.are_asked_for else ["file"]
    places = {column: manifest.clips[column].to_numpy()[rows] for column in columns}
    table = opened.table(features, places, lambda row: str(manifest.spans[rows[row]]))
    refuse_if_changed(session, file, extractors, opened.model)  # a plugin may read a file only for real clips
    return table
