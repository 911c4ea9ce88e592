"""Dividing the extractions that the cache lacks into jobs."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from serbench.execution.session import Session
from serbench.features.job import Copy, ExtractJob, Source, Whole
from serbench.planning.augmented import AugmentedCorpus
from serbench.planning.learners import Extractor
from serbench.planning.links import Link

# A job is large enough to share decoding and rooms among its copies, and small enough to keep every core busy.
JOB_CHAINS = 32
JOB_CLIPS = 64
JOB_SECONDS = 4000
GPU_JOB_SECONDS = 500  # such a job travels with its samples
JOBS_PER_WORKER = 8

Missing = dict[str, dict[bytes, tuple[AugmentedCorpus, int]]]
"""By shelf and key, a row that the cache lacks."""


def extract_jobs(session: Session, extractor: Extractor, missing: Missing, on_gpu: bool) -> Iterator[ExtractJob]:
    links = {shelf: corpus.links for shelf, wanted in missing.items() for corpus, _ in wanted.values()}
    shelves = _sharing_together(links)
    groups = math.ceil(len(shelves) / JOB_CHAINS)
    spec, inputs = extractor.configured.spec, extractor.identity.inputs
    whole = Whole(extractor.whole.key, extractor.whole.identity.inputs) if extractor.whole else None
    for group in np.array_split(shelves, groups):
        chains = {shelf: links[shelf] for shelf in group.tolist()}
        sources = _sources({shelf: missing[shelf] for shelf in chains})
        even_share = math.ceil(len(sources) * groups / (JOBS_PER_WORKER * session.executor.worker_count))
        limits = (len(sources), GPU_JOB_SECONDS) if on_gpu else (min(JOB_CLIPS, even_share), JOB_SECONDS)
        for chunk in _chunks(sources, *limits):
            yield ExtractJob(session.store, spec, inputs, extractor.frames, chains, chunk, whole)


def _sharing_together(links: dict[str, tuple[Link, ...]]) -> list[str]:
    """The shelves, with chains that share steps side by side. The most shared come first, so that few are divided."""
    keys = {shelf: tuple(link.key for link in chain) for shelf, chain in links.items()}
    uses = Counter(steps[:1] for steps in keys.values())
    return sorted(keys, key=lambda shelf: (-uses[keys[shelf][:1]], keys[shelf]))


def _sources(missing: Missing) -> list[Source]:
    """Each clip once, with all the copies of it to make."""
    sources: dict[bytes, Source] = {}
    for shelf, wanted in missing.items():
        for key, (corpus, row) in wanted.items():
            manifest = corpus.manifest
            audio = manifest.audio[row]
            if audio not in sources:
                sources[audio] = Source(manifest.spans[row], audio.decode(), manifest.seconds[row])
            sources[audio].copies.append(Copy(shelf, key, corpus.choices[row]))
    return list(sources.values())


def _chunks(sources: Iterable[Source], most_clips: int, most_seconds: float) -> Iterator[list[Source]]:
    chunk: list[Source] = []
    seconds = 0.0
    for source in sources:
        chunk.append(source)
        seconds += source.seconds * len(source.copies)
        if len(chunk) >= most_clips or seconds >= most_seconds:
            yield chunk
            chunk, seconds = [], 0.0
    if chunk:
        yield chunk
