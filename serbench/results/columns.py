"""The run folder's format: its files and their columns."""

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
)
CLIP_COLUMNS = ("corpus", "utterance", "speaker", "emotion")
SCORE_COLUMNS = (
    *CELL_COLUMNS,
    "status",
    "reason",
    "speakers_shared",
    "n",
    *("uar", "uar_low", "uar_high", "accuracy", "precision", "f1", "fold_error"),
    "chance",
    "train_patterns",
    "synthetic",
    "tuned",
    "metric",
    "score",
    "score_low",
    "score_high",
)
TEXT_COLUMNS = (*(column for column in CELL_COLUMNS if column != "snr_db"), "status", "reason", "tuned", "metric")


def score_column(emotion: str) -> str:
    """The column of predictions.parquet that `keep_scores` adds for an emotion."""
    return f"score_{emotion}"
