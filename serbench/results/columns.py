"""The run folder's format: its files and their columns."""

from serbench.tasks.kinds import METRICS

FORMAT_VERSION = 2

PREDICTIONS = "predictions.parquet"
SCORES = "scores.csv"
MANIFEST = "manifest.parquet"
REPORT = "report.html"
RECORD = "run.json"

CELL_COLUMNS = (
    "experiment",
    "split",
    "train_corpus",
    "test_corpus",
    "train",
    "test",
    "snr_db",
    "features",
    "classifier",
    "normalize",
    "system",
    "target",
    "train_share",
)
NUMBER_COLUMNS = ("snr_db", "train_share")
CLIP_COLUMNS = ("corpus", "utterance", "speaker", "emotion")
SCORE_COLUMNS = (
    *CELL_COLUMNS,
    "status",
    "reason",
    "speakers_shared",
    "n",
    *(column for metric in METRICS.values() for column in metric.columns),
    "chance",
    "train_patterns",
    "synthetic",
    "contaminated",
    "unaudited",
    "tuned",
    "metric",
    "score",
    "score_low",
    "score_high",
    "seed_sd",
)
TEXT_COLUMNS = (
    *(column for column in CELL_COLUMNS if column not in NUMBER_COLUMNS),
    "status",
    "reason",
    "tuned",
    "metric",
)
