"""One table, through each renderer."""

import numpy as np
from rich.console import Console

from serbench.reporting.exports import as_csv, as_latex, as_markdown
from serbench.reporting.outline import Section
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


def test_the_exports_show_the_same_cells_and_csv_has_the_numbers(study):
    section = Section("", study.write().run().boards, [], [])
    assert "| \\[red\\]a_b | 0.500 | -0.100 to 0.900 | 1.000 |" in as_markdown(section, TABLE)
    assert r"50\% & failed & no interval & 2.000 \\" in as_latex(section, TABLE)
    assert as_csv(section, TABLE).splitlines() == [
        "system,train,ccc,low,high,mae,caveats",
        "[red]a_b,clean,0.5,-0.1,0.9,1.0,emodb is a subset",
        "50%,clean,,,,2.0,emodb is a subset",
    ]


def test_a_name_wraps_only_between_words():
    name = "finetune(layers=1, model=openai/whisper-large-v3-turbo)"
    table = Table(("scores",), "", [labels("system", [name]), *TABLE.columns[2:4]], terminal_rows=1)
    assert {word for line in printed(table, 50) for word in line} >= set(name.split())


def test_the_terminal_leaves_details_out_and_goes_on_below_what_does_not_fit():
    assert ["[red]a_b", "0.500", "-0.100", "to", "0.900"] in printed(TABLE, 80)
    narrow = printed(TABLE, 28)
    assert ["50%", "failed"] in narrow
    assert ["50%", "no", "interval"] in narrow
