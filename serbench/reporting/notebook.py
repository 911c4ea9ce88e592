"""Results as a notebook shows them."""

from collections.abc import Iterator, Sequence
from html import escape

from serbench.reporting.outline import Outline
from serbench.reporting.table import Table
from serbench.results import results

MOST_SECTIONS = 12


class Results(results.Results):
    """A run's results as pandas tables. Opening one needs no audio, cache or plugin."""

    python_objects: Sequence[object] = ()
    """Those that its benchmark held. `train` can find them for as long as this does."""

    def _repr_html_(self) -> str:
        return "".join(self._paragraphs())

    def _paragraphs(self) -> Iterator[str]:
        outline = Outline(self, details=False)
        for section in [*outline.summaries, *outline.sections][:MOST_SECTIONS]:
            if tables := [_table(table) for table in section.tables.values() if table.terminal_rows]:
                yield f"<h4>{escape(section.title)}</h4>"
                yield from map(_note, [section.verdict, *section.facts, *section.cautions])
                yield from [*tables, *map(_note, section.handicaps)]
        for reason in self.scores["reason"][self.scores["status"] == "failed"].unique()[:MOST_SECTIONS]:
            yield _note(f"Failed: {reason}")
        yield from map(_note, self.notices.notes)
        yield _note(f"The whole report is {self.folder / 'report.html'}")


def _note(text: str) -> str:
    return f"<p><small>{escape(text)}</small></p>" if text else ""


def _table(table: Table) -> str:
    def row(tag: str, texts: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"

    head = row("th", [column.heading for column in table.shown])
    body = "".join(row("td", texts) for texts in table.rows[: table.terminal_rows + 1])
    notes = "".join(map(_note, [table.shared, *table.notes]))
    return f"{_note(table.title)}<table><thead>{head}</thead><tbody>{body}</tbody></table>{notes}"
