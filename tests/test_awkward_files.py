"""Ordinary files that are easy to misread. In their contents, " / " separates lines."""

from datetime import time

import numpy as np
import pytest

from lossviz.tables import AmbiguousError, read_table
from tests.test_tables import SHEET, parts_of, points, saved, seconds, workbook, zipped

HOUR, DAY = 3600, 86400


def read(text, **options):
    return read_table(text.replace(" / ", "\n").encode(), **options)


def suggested(table):
    return (*table.suggested, *points(table, *table.suggested))


@pytest.mark.parametrize(
    ("text", "x", "y", "xs", "ys"),
    [
        ("week sales / 1 120 / 2 135", "week", "sales", [1, 2], [120, 135]),
        ("t    v / 0.0  1.5", "t", "v", [0], [1.5]),
        ("# a b / 1.000e+00 2.5e+00 / 3 4", "a", "b", [1, 3], [2.5, 4]),
        ("t (s) v (m/s) / 1 2,5 / 3 4,5", "t (s)", "v (m/s)", [1, 3], [2.5, 4.5]),
        (
            "city       a b    n / New York   1      5 / Bern       2      6",
            "a b",
            "n",
            [1, 2],
            [5, 6],
        ),
        (
            '18.0  8\t"a, b" / 15.0  6\t"c d e" / 1 2\t"f"',
            "column 1",
            "column 2",
            [18, 15, 1],
            [8, 6, 2],
        ),
        ("name,n / Room 12 A,5 / Room 13 B,6", None, "n", [1, 2], [5, 6]),
        ("sales / 1 120 / 2 135", None, "sales", [1, 2], [1120, 2135]),
        (
            "Updated,2024-06-28 / Country,2021,2022 / A,5.5,6.5 / B,7.5,8.5",
            "2021",
            "2022",
            [5.5, 7.5],
            [6.5, 8.5],
        ),
        ("1880,-.17,*** / 1881,-.18,-.16", "column 1", "column 2", [1880, 1881], [-0.17, -0.18]),
        ("Sample,Temp / A1,ERR / A2,20.5", None, "Temp", [2], [20.5]),
        ("Sample,Temp / A1,broken / A2,20.5", None, "Temp", [2], [20.5]),
        ("Shop,2024 / a,5 / b,6", None, "2024", [1, 2], [5, 6]),
        ("name,born / a,1990 / b,1991", None, "born", [1, 2], [1990, 1991]),
        (
            "Time\tTemperature / seconds\tdegrees C / 1\t20 / 2\t21",
            "Time",
            "Temperature",
            [1, 2],
            [20, 21],
        ),
        ("Time,Heat, / ,Trial 1,Trial 2 / 1,5,7 / 2,6,8", "Time", "Trial 1", [1, 2], [5, 6]),
        ("lat,lon,z / 52.5,13.4,9 /  / t,v / 1,5 / 2,6 / 3,7", "t", "v", [1, 2, 3], [5, 6, 7]),
        ("x,y / 1,5 kg / 2,6 kg", "x", "y", [1, 2], [5, 6]),
        (
            "year,month,decimal date,average / 1958,3,1958.2,315.7 / 1958,4,1958.3,317.5",
            "decimal date",
            "average",
            [1958.2, 1958.3],
            [315.7, 317.5],
        ),
        ("year,month,rain / 1970,1,5 / 1970,2,6", "year-month", "rain", [0, 31 * DAY], [5, 6]),
        (
            "Date,Time,y / 1970-01-02,01:00,5 / 1970-01-02,02:00,6",
            "Date and Time",
            "y",
            [25 * HOUR, 26 * HOUR],
            [5, 6],
        ),
        ("km,finish time / 5,0:25:00 / 10,0:52:30", "km", "finish time", [5, 10], [1500, 3150]),
        ("Name,Student ID,Hours,Exam / A,71,2,50 / B,72,3,60", "Hours", "Exam", [2, 3], [50, 60]),
        ("2,3,kinds / 1,5,7,0 / 2,6,8,1 / 3,7,9,1", "column 1", "column 2", [1, 2, 3], [5, 6, 7]),
        (
            "A note of 5 words / Data: a b / 1 5.5 / 2 6.5",
            "column 1",
            "column 2",
            [1, 2],
            [5.5, 6.5],
        ),
        ("i,v / 1,446.5 / 2,447.5 / 10, / 11,", "i", "v", [1, 2], [446.5, 447.5]),
        (
            "when v / 1970-01-01 01:00 5 / 1970-01-01 02:00 6",
            "column 1 and when",
            "v",
            [HOUR, 2 * HOUR],
            [5, 6],
        ),
        ("x,y / 1,2 / x,y / 3,4", "x", "y", [1, 3], [2, 4]),
    ],
)
def test_what_is_plotted(text, x, y, xs, ys):
    assert suggested(read(text)) == (x, y, xs, ys)


@pytest.mark.parametrize(
    ("text", "reasons"),
    [
        ("Sample,Temp / A1,ERR / A2,20.5", {2: "no number in “Temp”"}),
        ("n,x,y / a,1,2 / b,3,6 / Mean,2,4 / SD,1,2", {4: "a summary", 5: "a summary"}),
        ("n,x,y / a,1,2 / b,3,6 / Total sales,4,8", {4: "a summary"}),
        ("n,x,y / Total,4,8 / a,1,2 / b,3,6", {2: "a summary"}),
        ("n,x,y / a,1,2 / b,3,6 / Max,2,4", {}),
        ("n,x,y / a,1,2 / SD,2,4 / b,3,6", {}),
        ("n,x,y / Total Recall,1,2 / b,3,6", {}),
        (
            "x,y / 1,2 / 2,4 /  / Statistic,Value / Slope,2",
            {5: "in another table", 6: "in another table"},
        ),
        ("x y z / 1 2 3 / 4   6 / 7 8 9", {3: "not as many cells as the other rows"}),
    ],
)
def test_what_is_skipped_and_why(text, reasons):
    table = read(text)
    assert table.select(*table.suggested).reasons == reasons


def ditto(*rows):
    return " / ".join(["x,y,note", *(f"{i},{i},{chr(34) * (i in rows)}" for i in range(2, 22))])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ditto(4, 12), "Row 4 has a stray quote"),
        (ditto(4, 5), "Row 4 has a stray quote"),
        ("Day,Sales,Note / 12,996, / 13,1,004", "In row 3, 1,004 may be one number"),
        ("Day,Sales,Note / 12,996, / 13,1,250", "In row 3, 1,250 may be one number"),
        ("Day,Sales,Note / 12,996, / 13,1,250, / 14,5,", "Row 3 has more cells"),
        ("x,y / 1,20,5 / 2,21,5", "Row 2 has more cells"),
        ("1,900 / 2,800 / 3,1,200", "Row 3 has more cells"),
    ],
)
def test_values_that_slid_out_of_place_get_a_message(text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "option", "answer", "ys"),
    [
        ("1 120 / 2 135", "separator", " ", [120, 135]),
        ("1 120 / 2 135", "separator", "", [1120, 2135]),
        ('"x" "y" / "1" 5 7 / "2" 6 8', "unnamed", "first", [7, 8]),
        ("w,t / 1,26.5,1 / 2,27.5,2", "unnamed", "first", [1, 2]),
        ("year,ppm / 2001,370.5,-1 / 2002,372.5,-1", "unnamed", "last", [370.5, 372.5]),
        ("lat,lon / 52.5,13.4 /  / t,v / 1,5 / 2,6 / 3,7", "header_row", 4, [5, 6, 7]),
        ("mass,stretch / 1,2 / 2,4 /  / volts,amps / 10,0.1", "text_row", "table", [2, 4]),
        ("a,1999 / b,2500 / c,1700", "header_row", 0, [1999, 2500, 1700]),
        ("Version,2 / site,n / a,5 / b,6", "header_row", 2, [5, 6]),
        ("d,y / 25-03-01,5 / 25-03-20,6", "date_order", "ymd", [5, 6]),
        ("d,y / Jan-24,5 / Jan-25,6", "date_order", "mdy", [5, 6]),
    ],
)
def test_two_plausible_readings_are_asked_about(text, option, answer, ys):
    with pytest.raises(AmbiguousError) as caught:
        suggested(read(text))
    assert caught.value.option == option and answer in caught.value.choices
    assert suggested(read(text, **{option: answer}))[3] == ys


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("DATE", "20231231 20240101", [seconds(2023, 12, 31), seconds(2024, 1, 1)]),
        ("Date", "45365 45366.5", [seconds(2024, 3, 14), seconds(2024, 3, 15, 12)]),
        ("d", "Jan-24 Feb-24", [seconds(2024, 1, 1), seconds(2024, 2, 1)]),
        ("d", "2020-Q1 2020-Q4", [seconds(2020, 1, 1), seconds(2020, 10, 1)]),
        ("d", "Jan Feb Dec Jan", [0, 31 * DAY, 334 * DAY, 365 * DAY]),
        ("d", "2024/03/14_9:05:00_AM_GMT+4", [seconds(2024, 3, 14, 5, 5)]),
        ("d", "12:00_EST", [17 * HOUR]),
        (
            "d",
            "2024-03-31_00:30_GMT 2024-03-31_02:30_BST",
            [seconds(2024, 3, 31, 0, 30), seconds(2024, 3, 31, 1, 30)],
        ),
        ("d", "12/31/68 12/31/69", [seconds(1968, 12, 31), seconds(1969, 12, 31)]),
        ("d", "12/31/99 12/31/00", [seconds(1999, 12, 31), seconds(2000, 12, 31)]),
        ("d", "36:00:00", [129600]),
        ("t (mm:ss)", "15:00", [900]),
        ("d", "23:30 00:00", [23.5 * HOUR, 24 * HOUR]),
        ("d", "09:00 21:00 08:00", [9 * HOUR, 21 * HOUR, 8 * HOUR]),
    ],
)
def test_dates_and_times(name, cells, expected):
    text = " / ".join([f"{name},y", *(f"{cell},1".replace("_", " ") for cell in cells.split())])
    assert points(read(text), name)[0] == expected


@pytest.mark.parametrize("padding", range(0, 80, 3))
def test_where_the_sample_is_cut_makes_no_difference(padding):
    table = read(f"{'x' * padding}x,y,z / " + f"17.99{'0' * 60},10.38,122.8 / " * 800 + "1,2,3")
    assert len(table.columns) == 3


def test_the_visitor_can_overrule_the_rows():
    text = "x,y / 1,2 / 2,4 /  / p,q / 10,1 / 20,2 / Total,3"
    assert suggested(read(text, header_row=5)) == ("p", "q", [10, 20], [1, 2])
    assert points(read(text, last_row=2)) == ([1], [2])
    assert points(read("n,y / a,1 / Total,3", last_row=3), None)[1] == [1, 3]
    assert read("Shop,2024 / a,5", header_row=0).columns == ("column 1", "column 2")


def test_a_column_that_cannot_be_read_is_not_replaced_in_silence():
    table = read("x,y,z / 1,<0.5,7 / 2,<0.5,8 / 3,0.7,9")
    assert (
        "“y” is not on offer: most of its cells are not plain numbers, such as <0.5" in table.doubt
    )
    assert "no saved values" in read_table(saved(workbook(A=[["x", "y"], [1, "=A2"]]))).doubt
    assert not read("site,x,y / a,1,2").doubt


def test_values_that_are_not_readings_are_pointed_out_and_can_be_left_out():
    book = workbook(Data=[["x", "y"], [1, 20], [2, -9999], [3, 22], [4, 21]])
    book["Data"].row_dimensions[5].hidden = True
    with pytest.warns(UserWarning, match="-9999 may stand for a missing.*hidden.*: 1"):
        assert len(read_table(saved(book)).xy("x", "y")[0]) == 4
    table = read_table(saved(book), skip_hidden=True, skip_placeholders=True)
    assert table.select("x", "y").reasons == {3: "-9999 in “y”", 5: "hidden in the workbook"}
    assert not read("x,y / 1,800 / 2,999 / 3,950").select("x", "y").notes


def test_a_workbook_is_read_as_it_is_shown():
    rows = [["Time", "Heat"], [None, "Trial 1", "Trial 2"], [time(6), 0.12, 1], [None, 0.07, 2]]
    book = workbook(Data=[*rows, [1.25, 0.5, 3]])
    sheet = book["Data"]
    for cells in "A1:A2", "B1:C1", "A3:A4":
        sheet.merge_cells(cells)
    sheet["A5"].number_format = "h:mm"
    for row in 3, 4, 5:
        sheet[f"B{row}"].number_format = "0%"
    expected = "Time", "Trial 1", [6 * HOUR, 6 * HOUR, 108000], [12, 7, 50]
    assert suggested(read_table(saved(book))) == expected


def test_good_workbooks_are_not_refused():
    book = workbook(Data=[["x", "y"], [1, 2], [3, 4]], Other=[])
    book["Other"]["XFD1000000"] = 1
    parts = parts_of(content := saved(book))
    moved = {name.replace("xl/", "a/"): xml.replace(b"xl/", b"a/") for name, xml in parts.items()}
    stamp = content.index(b"xl/workbook.xml") - 20
    empty = b"".join(b'<row r="%d"><c r="A%d" s="0"/></row>' % (i, i) for i in range(4, 300_000))
    for file in (
        content,
        zipped(moved),
        content[:stamp] + b"\1\1\1\x21" + content[stamp + 4 :],
        zipped({**parts, SHEET: parts[SHEET].replace(b"</sheetData>", empty + b"</sheetData>")}),
        zipped({**parts, "xl/worksheets/sheet2.xml": "never read"}),
        b"x,y\n1,2\n3,4\n" + b",\n" * 1_100_000,
    ):
        assert points(read_table(file)) == ([1, 3], [2, 4])


def test_a_hidden_sheet_is_not_chosen_unasked():
    book = workbook(Cover=[["Hello"]], Lookup=[["x", "y"], [1, 2], [3, 4]])
    book["Lookup"].sheet_state = "veryHidden"
    with pytest.raises(AmbiguousError, match="sheet='Lookup'"):
        read_table(saved(book))
    assert points(read_table(saved(book), sheet="Lookup")) == ([1, 3], [2, 4])


@pytest.mark.parametrize("spelling", ["%.18e", "%.3f", "%10.4f"])
def test_what_numpy_saves(tmp_path, spelling):
    values = np.random.default_rng(0).uniform(1, 90, (20, 2)).round(3)
    np.savetxt(tmp_path / "saved.txt", values, spelling, header="x y")
    assert points(read_table(tmp_path / "saved.txt")) == tuple(values.T.tolist())
