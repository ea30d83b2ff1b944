"""A page's chart, in Google's terms."""

from formbot.workbook.google.cells import grid_range
from formbot.workbook.google.client import Json
from formbot.workbook.google.outline import CHART_MARK
from formbot.workbook.page import Chart, Strip


def add_chart(sheet_id: int, chart: Chart, id: int) -> Json:
    def source(strip: Strip) -> Json:
        return {"sourceRange": {"sources": [grid_range(sheet_id, strip.box)]}}

    across, along = ("LEFT_AXIS", "BOTTOM_AXIS") if chart.kind == "bar" else ("BOTTOM_AXIS", "LEFT_AXIS")
    spec = {
        "title": chart.title,
        "altText": f"{chart.title}. {CHART_MARK}",
        "hiddenDimensionStrategy": "SHOW_ALL",
        "basicChart": {
            "chartType": chart.kind.upper(),
            "headerCount": 1,
            "legendPosition": "BOTTOM_LEGEND" if len(chart.series) > 1 else "NO_LEGEND",
            "axis": [
                {"position": across, "title": chart.domain_title},
                {"position": along, "title": chart.value_title},
            ],
            "domains": [{"domain": source(chart.domain)}],
            "series": [{"series": source(strip), "targetAxis": along} for strip in chart.series],
        },
    }
    row, column = chart.anchor
    position = {
        "anchorCell": {"sheetId": sheet_id, "rowIndex": row, "columnIndex": column},
        "widthPixels": chart.width,
        "heightPixels": chart.height,
    }
    return {"addChart": {"chart": {"chartId": id, "spec": spec, "position": {"overlayPosition": position}}}}
