"""From a tab of responses to an ordinary table, whichever tool wrote it."""

from dataclasses import replace

from formbot.layouts.canvas import read_canvas
from formbot.layouts.follow_ups import with_follow_ups
from formbot.layouts.layout import Layout
from formbot.layouts.lists import read_list
from formbot.layouts.microsoft import read_microsoft
from formbot.layouts.peer import peer_rating
from formbot.layouts.polls import read_poll
from formbot.layouts.qualtrics import read_qualtrics
from formbot.layouts.surveymonkey import read_surveymonkey
from formbot.layouts.team_rows import unfold
from formbot.model.errors import FormbotError
from formbot.model.words import fold
from formbot.text.columns import read_columns, shorten
from formbot.text.table import Table, read_table
from formbot.workbook.base import Tab

# Each declines a table that is not its own.
EXPORTS = (read_qualtrics, read_canvas, read_microsoft, read_surveymonkey, read_list)
# Titles that show which row is the header, even where most of it is blank.
HEADERS = ("Timestamp", "Respondent ID")


def read_export(tab: Tab) -> Layout:
    """With one header and a row for each response."""
    if poll := read_poll(tab):
        return poll
    table = _read_table(tab)
    found = (layout for read in EXPORTS if table.header and (layout := read(table)))
    return next(found, Layout(table))


def read_layout(tab: Tab, *, trusted: bool = False) -> Layout:
    """With a row for each student. A peer evaluation is refused, unless the instructor vouches for it."""
    layout = read_export(tab)
    if not trusted and (rating := peer_rating(layout.table)):
        raise FormbotError(
            "This is a peer evaluation, and not a survey for forming teams: "
            f'"{shorten(rating.header)}" rates a teammate.',
            "Use the responses to the team survey. To form teams from this form all the same, leave out the "
            "columns that rate teammates.",
            rating.place,
        )
    return unfold(replace(layout, table=with_follow_ups(layout.table))) if layout.table.rows else layout


def _read_table(tab: Tab) -> Table:
    table = read_table(tab, HEADERS)
    # The upper of two header rows has so many gaps that it passes for a title.
    above = [cell.strip() for cell in tab.rows[table.header_line - 1]] if table.header_line else []
    titles = list(filter(None, above))
    if len(titles) > 1 and above[0] and not table.header[0]:
        return read_table(tab, titles)
    return table


def retitled(layout: Layout) -> dict[str, str]:
    """The questions' titles, folded, by those that stand in the tab itself."""
    table = layout.table
    if table.lines and table.locate(0, 0)[0] == table.locate(None, 0)[0]:
        return {}  # the questions run down the tab
    written = read_columns(replace(_read_table(table.tab), rows=[]))
    new = {
        table.locate(None, column.index)[1]: column.title for column in read_columns(replace(table, rows=[]))
    }
    taken = set(map(fold, new.values()))
    return {fold(c.title): new[c.index] for c in written if c.index in new and fold(c.title) not in taken}
