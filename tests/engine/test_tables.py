"""One table, through each renderer."""

import numpy as np
from rich.console import Console

from serbench.reporting.exports import latex, markdown
from serbench.reporting.table import Table, intervals, labels, numbers
from serbench.reporting.terminal import print_table

TABLE = Table(
    ("scores",),
    "Scores",
    [
        labels("system", ["[red]a_b", "50%"]),
        labels("train", ["clean", "clean"], is_shown=False),
        numbers("ccc", [0.5, np.nan], "CCC"),
        intervals(("low", "high"), [-0.1, np.nan], [0.9, np.nan]),
        numbers("mae", [1.0, 2.0], "MAE").as_detail(),
    ],
)


def printed(table, width):
    with (out := Console(width=width)).capture() as captured:
        print_table(out, table)
    return [line.split() for line in captured.get().splitlines()]


def test_the_exports_show_the_same_cells_and_csv_has_the_numbers():
    assert "| \\[red\\]a_b | 0.500 | -0.100 to 0.900 | 1.000 |" in markdown(TABLE, "")
    assert r"50\% & failed & no interval & 2.000 \\" in latex(TABLE, "")
    assert TABLE.data.iloc[0].to_dict() == {
        "system": "[red]a_b", "train": "clean", "ccc": 0.5, "low": -0.1, "high": 0.9, "mae": 1,
    }  # fmt: skip


def test_the_terminal_leaves_details_out_and_goes_on_below_what_does_not_fit():
    assert ["[red]a_b", "0.500", "-0.100", "to", "0.900"] in printed(TABLE, 80)
    narrow = printed(TABLE, 28)
    assert ["50%", "failed"] in narrow
    assert ["50%", "no", "interval"] in narrow
