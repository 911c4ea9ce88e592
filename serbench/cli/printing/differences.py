"""What `serbench compare` prints."""

from dataclasses import replace

import pandas as pd
from rich.console import Console

from serbench.cli.printing.notices import print_notices
from serbench.notices import Notices
from serbench.reporting.table import Table, intervals, labels, numbers, p_values
from serbench.reporting.terminal import print_table, text
from serbench.reporting.wording import corpora_title
from serbench.tasks.estimates import ALPHA
from serbench.tasks.kinds import METRICS


def print_differences(out: Console, differences: pd.DataFrame) -> None:
    for _, rows in differences.groupby(["experiment", "split", "train_corpus", "test_corpus"], sort=False):
        first = rows.iloc[0]
        corpora = corpora_title(first["train_corpus"], first["test_corpus"], first["synthetic"])
        out.print(text(f"{first['experiment']}: {corpora}", "bold cyan"))
        print_table(out, _table(rows), rest="in the file that --out writes")
        out.print()
    tested = differences["p_corrected"].dropna()
    if len(tested):
        changed = int((tested < ALPHA).sum())
        out.print(f"{changed:,} of {len(tested):,} changes are significant (paired over speakers; p corrected).")
    if len(tested) < len(differences):
        out.print(f"{len(differences) - len(tested):,} of {len(differences):,} could not be tested.", style="yellow")
    print_notices(out, Notices.from_record(differences.attrs))


def _table(rows: pd.DataFrame) -> Table:
    first = rows.iloc[0]
    facts = [METRICS[first["metric"]].title, first["split"]]
    if first["target"] != "emotion":
        facts.insert(0, first["target"])
    if first["speakers_shared"]:
        facts.append("speakers shared with training")
    interval = intervals(("low", "high"), rows["low"], rows["high"], sign="+")
    spreads = [text if status == "ok" else status for text, status in zip(interval.texts, rows["status"], strict=True)]
    columns = [
        labels("system", map(_name, rows["first"], rows["second"], rows["test"])),
        numbers("first_score", rows["first_score"], "first"),
        numbers("second_score", rows["second_score"], "second"),
        numbers("difference", rows["difference"], "change", "{:+.3f}", blank="-"),
        replace(interval, texts=spreads),
        p_values("p_corrected", rows["p_corrected"]),
    ]
    significant = [row for row, p in enumerate(rows["p_corrected"]) if p < ALPHA]
    return Table(("differences",), ", ".join(facts), columns, emphasis=dict.fromkeys(significant, "best"))


def _name(first: str, second: str, test: str) -> str:
    name = first if first == second else f"{first} vs {second}"
    return name if test == "clean" else f"{name} on {test}"
