"""What `serbench train` and `serbench predict` print."""

from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import Console

from serbench.errors import count
from serbench.notices import Notices
from serbench.results.boards import corpus_title
from serbench.results.columns import score_column
from serbench.results.metrics import METRICS
from serbench.terminal.console import print_paged, text
from serbench.terminal.notices import print_notices


def print_trained(out: Console, about: dict[str, Any], path: Path) -> None:
    corpora = corpus_title(", ".join(about["corpora"]), about["synthetic"])
    tuned = f" (chose {about['tuned']})" * bool(about["tuned"])
    print_notices(out, Notices.from_record(about))
    out.print(text(f"{about['experiment']}: {about['feature_names']}, {about['classifier']}{tuned}", "bold cyan"))
    trained = f"Trained on {count(about['clips'], 'clip')} of {corpora}, {about['train']}"
    if about["score_in_run"] is None:
        out.print(text(f"{trained}. It has no score."))
    else:
        out.print(text(f"{trained}; {METRICS[about['metric']].title} {about['score_in_run']:.3f} in the run."))
    out.print(text(f"Emotions: {', '.join(about['emotions'])}"))
    out.print(text(f"Wrote {path}. Next: serbench predict {path} AUDIO"), soft_wrap=True)


def print_predictions(out: Console, table: pd.DataFrame) -> None:
    names = [Path(file).name for file in table["file"]]
    emotions = [column.removeprefix(score_column("")) for column in table.columns[2:]]
    if len(emotions) > 5 and out.width < 120 and len({emotion[:4] for emotion in emotions}) == len(emotions):
        emotions = [emotion[:4] for emotion in emotions]  # so that a recording keeps to one row
    scores = [[f"{score:.2f}" for score in table[column]] for column in table.columns[2:]]
    labels = names if len(set(names)) == len(names) else table["file"].tolist()
    print_paged(out, "file", labels, [("predicted", table["predicted"].tolist()), *zip(emotions, scores, strict=True)])
