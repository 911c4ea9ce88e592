"""The same work as a researcher would write it with stock librosa, openSMILE and scikit-learn calls, on all cores.

usage: python -m speed.plain features NAME FOLDER
       python -m speed.plain augment NAME FOLDER OUT
       python -m speed.plain grid FEATURES,... CLASSIFIERS,... TABLE...     (CSV files of file, speaker, emotion)
"""

import sys
import warnings
from collections.abc import Callable
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import librosa
import numpy as np
import soundfile
from joblib import Parallel, delayed

RATE = 16_000


def load(file: Path) -> np.ndarray:
    return librosa.load(file, sr=RATE)[0]


def mfcc_frames(samples: np.ndarray) -> np.ndarray:
    mfcc = librosa.feature.mfcc(y=samples, sr=RATE, n_mfcc=13, n_fft=512, win_length=400, hop_length=160, n_mels=26)
    return np.vstack([mfcc, librosa.feature.delta(mfcc), librosa.feature.delta(mfcc, order=2)]).T


def tutorial_features(samples: np.ndarray) -> np.ndarray:
    feature = librosa.feature
    with_rate = feature.melspectrogram, feature.spectral_centroid, feature.spectral_bandwidth, feature.spectral_rolloff
    chroma = feature.chroma_stft(y=samples, sr=RATE)
    contours = [
        feature.mfcc(y=samples, sr=RATE, n_mfcc=40),
        chroma,
        feature.tonnetz(chroma=chroma),
        feature.spectral_contrast(y=samples, sr=RATE),
        feature.zero_crossing_rate(samples),
        feature.rms(y=samples),
        *(function(y=samples, sr=RATE) for function in with_rate),
    ]
    return np.vstack(contours).mean(axis=1)


@cache
def extractor(name: str) -> Callable[[np.ndarray], np.ndarray]:
    """To (frames, values) for `mfcc_d_a`, else to a vector."""
    if name == "librosa":
        return tutorial_features
    if name == "mfcc_pitch":
        return lambda x: summary(
            np.c_[mfcc_frames(x), librosa.yin(x, fmin=60, fmax=600, sr=RATE, frame_length=1024, hop_length=160)]
        )
    if name in ("ec2010", "opensmile"):
        import opensmile

        smile = opensmile.Smile(opensmile.FeatureSet["IS10" if name == "ec2010" else "eGeMAPSv02"])
        return lambda x: smile(x.clip(-0.999, 0.999), RATE).ravel()
    if name == "pretrained":
        import transformers

        front_end = transformers.WhisperFeatureExtractor.from_pretrained("openai/whisper-base")
        encoder = transformers.WhisperModel.from_pretrained("openai/whisper-base").encoder.requires_grad_(False)
        return lambda x: (
            encoder(front_end(x, sampling_rate=RATE, return_tensors="pt").input_features)[0][0].mean(0).numpy()
        )
    return mfcc_frames


def summary(values: np.ndarray) -> np.ndarray:
    return values if values.ndim == 1 else np.concatenate([values.mean(axis=0), values.std(axis=0)])


def extract(name: str, file: Path) -> np.ndarray:
    return extractor(name)(load(file))


def augment(name: str, file: Path, data: Path, out: Path) -> None:
    from scipy import signal

    samples, rng = load(file), np.random.default_rng()
    if name in ("white_noise", "noise_files"):
        noise = (
            rng.standard_normal(len(samples))
            if name == "white_noise"
            else load(data / "noise" / f"{rng.integers(20)}.flac")
        )
        samples = samples + np.resize(noise, len(samples)) * samples.std() / noise.std() / 10
    elif name in ("room", "room_files"):
        samples = signal.fftconvolve(samples, load(data / "rooms" / "0.flac"))[: len(samples)]
    elif name == "telephone":
        band = signal.sosfiltfilt(signal.butter(6, [300, 3400], "bandpass", fs=RATE, output="sos"), samples)
        soundfile.write(out / file.name, librosa.resample(band, orig_sr=RATE, target_sr=8000), 8000, "GSM610")
        samples = librosa.resample(soundfile.read(out / file.name)[0], orig_sr=8000, target_sr=RATE)
    elif name == "gain":
        samples = samples * 10 ** (rng.uniform(-12, 12) / 20)
    elif name == "speed":
        samples = librosa.resample(samples, orig_sr=RATE * rng.uniform(0.9, 1.1), target_sr=RATE)
    else:
        from librosa.effects import pitch_shift

        samples = pitch_shift(samples, sr=RATE, n_steps=rng.uniform(-2, 2), n_fft=512)
    soundfile.write(out / file.name, samples, RATE, "FLOAT")


def responses(
    name: str, train: list[np.ndarray], labels: np.ndarray, groups: np.ndarray, test: list[np.ndarray]
) -> np.ndarray:
    """A score for each test clip and emotion."""
    from sklearn import (
        dummy,
        ensemble,
        linear_model,
        mixture,
        model_selection,
        multiclass,
        pipeline,
        preprocessing,
        svm,
    )

    warnings.simplefilter("ignore")
    vectors, tested = (np.array(list(map(summary, clips))) for clips in (train, test))
    if name == "gmm":
        scaler = preprocessing.StandardScaler().fit(np.vstack(train))
        rows = [
            scaler.transform(np.vstack([train[row] for row in np.flatnonzero(labels == label)]))
            for label in np.unique(labels)
        ]
        fitted = [
            mixture.GaussianMixture(int(np.clip(len(frames) // 40, 1, 16)), covariance_type="diag", reg_covar=1e-3).fit(
                frames
            )
            for frames in rows
        ]
        return np.array(
            [[gmm.score(rows) for gmm in fitted] for rows in (scaler.transform(np.atleast_2d(clip)) for clip in test)]
        )
    if name == "ir":
        inner = np.zeros((len(train), 2 * len(set(labels))))
        for fit, held in model_selection.GroupKFold(5).split(vectors, labels, groups):
            parts: Any = [train[row] for row in fit], labels[fit], groups[fit], [train[row] for row in held]
            inner[held] = np.hstack([responses(first, *parts) for first in ("svm", "gmm")])
        outer = np.hstack([responses(first, train, labels, groups, test) for first in ("svm", "gmm")])
        vectors, tested = np.hstack([inner, vectors]), np.hstack([outer, tested])
    estimator = {
        "lr": multiclass.OneVsRestClassifier(linear_model.LogisticRegression()),
        "ridge": model_selection.GridSearchCV(
            linear_model.RidgeClassifier(class_weight="balanced"),
            {"alpha": np.logspace(-1, 5, 7)},
            scoring="balanced_accuracy",
            cv=model_selection.LeaveOneGroupOut().split(vectors, labels, groups),
        ),
        "svm": svm.SVC(kernel="linear"),
        "ir": svm.SVC(),
        "majority": dummy.DummyClassifier(),
        "sklearn": ensemble.RandomForestClassifier(),
    }[name]
    model = pipeline.make_pipeline(preprocessing.StandardScaler(), estimator).fit(vectors, labels)
    return getattr(model, "decision_function" if hasattr(model, "decision_function") else "predict_proba")(tested)


def grid(features: list[str], classifiers: list[str], tables: list[Path]) -> None:
    import pandas as pd
    from sklearn.model_selection import GroupKFold

    with Parallel(-1) as parallel:
        for table, name in product((pd.read_csv(path, dtype=str) for path in tables), features):
            clips = parallel(delayed(extract)(name, file) for file in table["file"])
            labels, groups = (pd.factorize(table[column], sort=True)[0] for column in ("emotion", "speaker"))
            folds = list(product(classifiers, GroupKFold(5).split(labels, labels, groups)))
            scores = parallel(
                delayed(responses)(
                    classifier, [clips[row] for row in fit], labels[fit], groups[fit], [clips[row] for row in held]
                )
                for classifier, (fit, held) in folds
            )
            print(
                name,
                [
                    np.mean(scored.argmax(axis=1) == labels[held])
                    for scored, (_, (_, held)) in zip(scores, folds, strict=True)
                ],
            )


def main(job: str, name: str, *rest: str) -> None:
    if job == "grid":
        grid(name.split(","), rest[0].split(","), list(map(Path, rest[1:])))
        return
    files = sorted(Path(rest[0]).rglob("*.wav"))
    if job == "features":
        np.array(list(map(summary, Parallel(-1)(delayed(extract)(name, file) for file in files))))
    else:
        Path(rest[1]).mkdir()
        Parallel(-1)(delayed(augment)(name, file, Path(rest[0]).parent, Path(rest[1])) for file in files)


if __name__ == "__main__":
    from speed import plain  # so that workers import these functions, and keep their cached models

    plain.main(*sys.argv[1:])
