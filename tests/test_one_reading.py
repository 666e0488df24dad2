"""A column has one reading, and no point is lost on a guess. " / " separates a file's lines."""

import csv
import io
from datetime import time
from urllib.parse import parse_qsl

import pytest

from lossviz.lessons import SCENES
from lossviz.lessons.your_data import exports, uploads
from lossviz.lessons.your_data.controls import source
from lossviz.lessons.your_data.picture import YOUR_DATA
from lossviz.scene.stream import Request, render
from lossviz.scene.ticks import ticks
from lossviz.tables import AmbiguousError, read_table
from tests.test_awkward_files import DAY, HOUR, read, suggested
from tests.test_tables import points, saved, seconds, workbook


def column(cells, name="y"):
    """A file whose x counts 1, 2, 3. Spaces part the cells, and _ stands for a space in one."""
    rows = (f"{i};{cell}".replace("_", " ") for i, cell in enumerate(cells.split(), start=1))
    return " / ".join([f"x;{name}", *rows])


def after(state, key, text):
    return render(YOUR_DATA, [Request(state, [["set", key, text]])])[0]


def uploaded(text):
    return after({}, "upload", uploads.store("mine.csv", text.replace(" / ", "\n").encode()))


@pytest.mark.parametrize(
    ("cells", "ys"),
    [
        ("1:23.45 1:25", [83.45, 85]),
        ("1:25 1:23,45 1:00:05", [85, 83.45, 3605]),
        ("59.8 58.1 1:02.5", [59.8, 58.1, 62.5]),
        ("9:30 2:15_PM", [9.5 * HOUR, 14.25 * HOUR]),
        ("$5 6 7", [5, 6, 7]),
        ("5kg 6_kg NA (7_kg)", [5, 6]),
        ("12% (3%) 4_%", [12, -3, 4]),
        ("2005-06 2006-07 2007-08", [2005, 2006, 2007]),
        ("1998/99 1999/00 2000/2001", [1998, 1999, 2000]),
        ("2011–12 2012–13", [2011, 2012]),
        ("2005-06 2005-07", [seconds(2005, 6, 1), seconds(2005, 7, 1)]),
        ("2005-06 2006-06", [seconds(2005, 6, 1), seconds(2006, 6, 1)]),
        ("03-1991 04-1991", [seconds(1991, 3, 1), seconds(1991, 4, 1)]),
        ("09.1991 10.1991", [seconds(1991, 9, 1), seconds(1991, 10, 1)]),
        ("1991-9 1991-10", [seconds(1991, 9, 1), seconds(1991, 10, 1)]),
        ("28_Dec_2023 2_Jan", [seconds(2023, 12, 28)]),
    ],
)
def test_the_whole_column_settles_each_cell(cells, ys):
    assert points(read(column(cells)))[1] == ys


FOUR = [2, 4, 6, 8]
# A file, the option that it asks about, and the y that each answer gives.
QUESTIONS = [
    (column("1:23 1:25"), "clock", {"m:ss": [83, 85], "h:mm": [4980, 5100]}),
    (column("59:30 1:12:10"), "clock", {"m:ss": [3570, 4330], "h:mm": [214200, 4330]}),
    (column("58 59 1:02"), "clock", {"m:ss": [58, 59, 62], "h:mm": [3720]}),
    (column("45 50 2:05"), "clock", {"m:ss": [45, 50, 125], "h:mm": [7500]}),
    (column("12:30 11:00", "pace"), "clock", {"m:ss": [750, 660], "h:mm": [45000, 39600]}),
    (
        column("1.2M 1.5M 950000"),
        "mixed_units",
        {"convert": [1.2e6, 1.5e6, 950000], "ignore": [1.2, 1.5, 950000], "skip": [1.2, 1.5]},
    ),
    (
        column("$800 $900 $1.5k $2bn"),
        "mixed_units",
        {"convert": [800, 900, 1500, 2e9], "ignore": [800, 900, 1.5, 2], "skip": [800, 900]},
    ),
    (
        column("12% 0.14 15%"),
        "mixed_units",
        {"convert": [0.12, 0.14, 0.15], "ignore": [12, 0.14, 15], "skip": [12, 15]},
    ),
    (column("5_kg 600_g 7kg"), "mixed_units", {"ignore": [5, 600, 7], "skip": [5, 7]}),
    (column("$5 €6 $7"), "mixed_units", {"ignore": [5, 6, 7], "skip": [5, 7]}),
    (
        "temp\train / 2023-05-01\t15.5\t2 / 2023-05-02\t16.5\t0",
        "unnamed",
        {"first": [15.5, 16.5], "last": [15.5, 16.5]},
    ),
    ("a b / 0.5 7 1 3 / 0.7 8 2 4", "unnamed", {"first": [7, 8], "last": [7, 8]}),
    *(
        (
            f"10:15:00.120{prefix}500,30 / 10:15:01.120{prefix}510,31",
            "separator",
            {", ": [500, 510], plain: [500.3, 510.31]},
        )
        for prefix, plain in [(" -> ", " "), (" ", " "), (" INFO ", " "), ("\t", "\t")]
    ),
    *(
        (f"t,v / 1,2 / 2,4 / {note} / 3,6 / 4,8", "text_row", {"note": FOUR, "table": [2, 4]})
        for note in ["sensor moved,see log", " / sensor moved,see log"]
    ),
    (
        "rating,x,y / Good,1,2 / Average,2,4 / Poor,3,6",
        "summaries",
        {"keep": [2, 4, 6], "skip": [2, 6]},
    ),
    ("n,x,y / a,1,2 / b,2,4 / Mean,7,3", "summaries", {"keep": [2, 4, 3], "skip": [2, 4]}),
    (
        "n,x,y / a,1,2 / b,2,4 / Max,7,9 / Total,3,6",
        "summaries",
        {"keep": [2, 4, 9, 6], "skip": [2, 4]},
    ),
    ("firm,x,y / BP,1,2 / Eni,2,4 / Total,3,9", "summaries", {"keep": [2, 4, 9], "skip": [2, 4]}),
]


@pytest.mark.parametrize(("text", "option", "answers"), QUESTIONS)
def test_cells_that_disagree_are_asked_about_and_every_answer_works(text, option, answers):
    with pytest.raises(AmbiguousError) as caught:
        suggested(read(text))
    assert (caught.value.option, set(caught.value.choices)) == (option, set(answers))
    asked = uploaded(text)
    assert asked["error"]["key"] == option
    for answer, ys in answers.items():
        assert suggested(read(text, **{option: answer}))[3] == pytest.approx(ys)
        state = after(asked["state"], option, answer)["state"]
        assert source(YOUR_DATA.read(state)).y == pytest.approx(ys)


def test_one_odd_cell_far_down_a_long_column_is_asked_about():
    with pytest.raises(AmbiguousError, match=r"950 and 1\.2k"):
        points(read(column("950 " * 4001 + "1.2k " + "950 " * 4000)))


def test_an_answer_about_laps_leaves_the_times_of_day_beside_them():
    table = read("x,y / 09:00,1:25 / 09:30,1:27", clock="m:ss")
    assert points(table) == ([9 * HOUR, 9.5 * HOUR], [85, 87])


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        ("01-Feb 15-Feb 29-Feb 31-Mar", [0, 14, 28, 59]),
        ("01-Jan 01-Feb 01-Mar", [0, 31, 59]),
        ("31-Dec 29-Feb 01-Mar", [0, 60, 61]),
        ("01-Apr 15-Apr 31-Apr", [0, 14]),
        ("01-04-25 15-04-25 31-04-25", [0, 14]),
    ],
)
def test_days_are_not_taken_for_years(cells, days):
    with pytest.raises(AmbiguousError, match="date_order='dmy'"):
        points(read(column(cells)))
    found = points(read(column(cells), date_order="dmy"))[1]
    assert [(each - found[0]) / DAY for each in found] == days


def test_an_order_that_a_column_cannot_have_does_not_settle_it():
    with pytest.raises(AmbiguousError, match="24 November or 1 November 2024"):
        points(read(column("Nov-24 Dec-24 Jan-25"), date_order="dmy"))


@pytest.mark.parametrize(
    "cells", ["2000-04 2005-09 2010-14", "2024-11 2024-12 2024-13", "2005-06 2006-07 2007-09"]
)
def test_spans_of_years_and_weeks_are_not_taken_for_months(cells):
    table = read(column(cells))
    assert "neither all months nor all seasons" in table.refused["y"]
    assert uploaded(column(cells))["error"]["key"] == "agreed"


@pytest.mark.parametrize("day", ["45365", "20240314", "14.03.2024"])
def test_a_date_joins_its_time_however_it_is_written(day):
    table = read(f"date,time,v / {day},09:00,1 / {day},10:30,2")
    assert suggested(table)[2] == [seconds(2024, 3, 14, 9), seconds(2024, 3, 14, 10, 30)]


def test_a_date_that_has_its_time_is_not_given_another():
    table = read("stamp,time,v / 2024-03-14 09:00,09:00,1 / 2024-03-14 10:30,10:30,2")
    assert "stamp and time" not in table.plottable
    assert suggested(table)[2] == [seconds(2024, 3, 14, 9), seconds(2024, 3, 14, 10, 30)]


@pytest.mark.parametrize(
    ("text", "ys"),
    [
        ("date,time,km / 2024-03-14,1:23.45,5 / 2024-03-15,1:25,6", [83.45, 85]),
        ("date,time,km / 2024-03-14,21:10,5 / 2024-03-15,25:50,6", [1270, 1550]),
        ("date,time / 2024-03-14,21:10 / 2024-03-15,20:50", [1270, 1250]),
    ],
)
def test_a_runners_time_is_not_joined_to_its_date(text, ys):
    days = [seconds(2024, 3, 14), seconds(2024, 3, 15)]
    assert suggested(read(text, clock="m:ss")) == ("date", "time", days, ys)


def test_pm_stays_with_its_time_between_spaces():
    table = read("time temp / 11:00 AM 15.5 / 1:00 PM 16.5")
    assert suggested(table) == ("time", "temp", [11 * HOUR, 13 * HOUR], [15.5, 16.5])


@pytest.mark.parametrize("first", ["1,2,ok", "1,2,5"])
def test_a_note_near_the_top_is_not_taken_for_the_header(first):
    text = f"t,v,n / {first} / sensor moved,see log, / 3,6, / 4,8, / 5,10, / 6,12,"
    with pytest.raises(AmbiguousError, match="header_row=1"):
        read(text)
    assert points(read(text, header_row=1, text_row="note"), "t", "v")[1] == [2, 6, 8, 10, 12]


def test_a_header_that_is_short_names_the_columns_that_she_says():
    text = "temp\train / 2023-05-01\t15.5\t2 / 2023-05-02\t16.5\t / 2023-05-03\t17.5\t"
    with pytest.raises(AmbiguousError, match=r"“temp” is 15\.5 or .* “temp” is 2023-05-01"):
        read(text)
    assert points(read(text, unnamed="first"), "temp", "rain") == ([15.5], [2])


@pytest.mark.parametrize("values", ["500,30,7 / 510,31,8", "500,30.5 / 510,31.5"])
def test_a_loggers_time_does_not_swallow_the_first_value(values):
    text = " / ".join(f"10:15:0{i}.500 -> {line}" for i, line in enumerate(values.split(" / ")))
    options = {"separator": ", "} if "." in values else {}
    assert suggested(read(text, **options))[2:] == ([36900.5, 36901.5], [500, 510])


SIDE_NOTES = [
    "x,y,, / 1,2,, / 2,4,Average,5 / 3,6,Total,20 / 4,8,,",
    "x,y,, / 1,2,, / 2,4,, / 3,6,Average,5 / 4,8,Total,20",
    "x,y / 1,2 / 2,4,Average,5 / 3,6,,Total,20 / 4,8",
    "x,y,,Mean,5 / 1,2,,Total,20 / 2,4,,, / 3,6,,, / 4,8,,,",
    "x,y,rating / 1,2,Good / 2,4,Poor / 3,6,Total / 4,8,Average",
    "x y / 1 2 / 2 4 Average 5 / 3 6 / 4 8",
]


def as_workbook(text):
    lines = (line.replace(" ", ",").split(",") for line in text.split(" / "))
    rows = [[int(cell) if cell.isdigit() else cell or None for cell in line] for line in lines]
    return saved(workbook(Data=rows))


@pytest.mark.parametrize("text", SIDE_NOTES)
def test_a_note_beside_the_table_costs_no_point(text):
    for table in read(text), read_table(as_workbook(text)):
        assert suggested(table) == ("x", "y", [1, 2, 3, 4], FOUR)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("n,x,y / a,1,2 / b,3,7 / c,3,7 / Mean,2.3,5.3 / SD,1.2,2.9", [5, 6]),
        (
            "n,x,y / a,1,2 / b,2,3 / Subtotal,3,5 / c,3,1 / d,4,1 / Subtotal,7,2 / Total,10,7",
            [4, 7, 8],
        ),
    ],
)
def test_a_summary_that_adds_up_needs_no_question(text, rows):
    assert read(text).select("x", "y").reasons == dict.fromkeys(rows, "a summary")


def test_a_workbook_that_mixes_percentages_with_plain_numbers_is_asked_about():
    book = workbook(Data=[["x", "y"], [1, 0.125], [2, 0.14], [3, 0.15]])
    for cell in "B2", "B4":
        book["Data"][cell].number_format = "0.0%"
    with pytest.raises(AmbiguousError, match=r"12\.5% and 0\.14 "):
        points(read_table(saved(book)))
    converted = read_table(saved(book), mixed_units="convert")
    assert points(converted)[1] == pytest.approx([0.125, 0.14, 0.15])


def test_a_percentage_that_was_typed_as_text_is_asked_about():
    book = workbook(Data=[["x", "y"], [1, "０.１２５"], [2, 0.135], [3, 0.145]])
    for row in 2, 3, 4:
        book["Data"].cell(row, 2).number_format = "0.0%"
    with pytest.raises(AmbiguousError, match=r"13\.5% and 0\.125"):
        points(read_table(saved(book)))


def test_a_workbook_that_mixes_times_with_typed_ones_is_asked_about():
    content = saved(workbook(Data=[["x", "y"], [1, time(0, 1, 23)], [2, "1:25"]]))
    with pytest.raises(AmbiguousError):
        points(read_table(content))
    assert points(read_table(content, clock="m:ss"))[1] == [83, 85]


@pytest.mark.parametrize(
    ("text", "x", "y"),
    [
        (",a,b / 2024-01-02,10,11 / 2024-01-03,12,14", "column 1", "a"),
        (",a,b / 2020,10,11 / 2021,12,14", "column 1", "a"),
        (",a,b / 0.0,10,11 / 0.5,12,14", "column 1", "a"),
        ("rownames,speed,dist / 1,4,2 / 2,7,4", "speed", "dist"),
        ("Unnamed: 0,a,PatientId,b / 0,10,7,11 / 1,12,8,14", "a", "b"),
        ("acid,humid,z / 1,4,2 / 2,7,4", "acid", "humid"),
        ("Wall time,Step,Value / 1700000000.5,0,2.5 / 1700000001.5,10,2.1", "Step", "Value"),
        ("loss,epoch,step / 2.5,1,0 / 2.1,2,10", "epoch", "loss"),
        ("id,x,site,y / 1,1,7,2 / 2,3,7,5", "x", "y"),
        ("LAST UPDATE,year,v / 2024-01-01,2001,5 / 2024-01-01,2002,6", "year", "v"),
        ("site,v / 7,1 / 7,2", None, "v"),
        ("year,month,a,b / 2024,1,1,5 / 2024,1,2,6", "a", "b"),
        ("id,y,, / 1,2,, / 2,4,Average,5 / 3,6,,", "id", "y"),
    ],
)
def test_default_columns(text, x, y):
    assert read(text).suggested == (x, y)


LAPS = "lap,time / 1,1:23.45 / 2,1:25"
PANDAS = ",a,b / 2024-01-02,10,11 / 2024-01-03,12,14"
FEBRUARY = [seconds(1972, 2, day) for day in (1, 15, 29)]


@pytest.mark.parametrize(
    ("text", "answers", "xs", "ys"),
    [
        (LAPS, {}, [1, 2], [83.45, 85]),
        (
            "year,sales / 2020,1.2M / 2021,1.5M / 2022,950000",
            {"mixed_units": "convert"},
            [2020, 2021, 2022],
            [1.2e6, 1.5e6, 950000],
        ),
        ("x,rate / 1,12% / 2,0.14", {"mixed_units": "convert"}, [1, 2], [0.12, 0.14]),
        (
            "day,n / 01-Feb,2 / 15-Feb,4 / 29-Feb,6 / 31-Mar,8",
            {"date_order": "dmy"},
            [*FEBRUARY, seconds(1972, 3, 31)],
            FOUR,
        ),
        ("season,n / 2005-06,2 / 2006-07,4 / 2007-08,6", {}, [2005, 2006, 2007], [2, 4, 6]),
        ("month,n / 03-1991,2 / 04-1991,4", {}, [seconds(1991, 3, 1), seconds(1991, 4, 1)], [2, 4]),
        (SIDE_NOTES[0], {}, [1, 2, 3, 4], FOUR),
        (PANDAS, {}, [seconds(2024, 1, 2), seconds(2024, 1, 3)], [10, 12]),
        ("rownames,speed,dist / 1,4,2 / 2,7,4", {}, [4, 7], [2, 4]),
        ("Wall time,Step,Value / 1700000000,0,2.5 / 1700000001,10,2.1", {}, [0, 10], [2.5, 2.1]),
        ("id,x,site,y / 1,1,7,2 / 2,3,7,5", {}, [1, 3], [2, 5]),
        ("LAST UPDATE,year,v / 2024-01-01,2001,5 / 2024-01-01,2002,6", {}, [2001, 2002], [5, 6]),
    ],
)
def test_the_page_and_the_library_give_the_same_points(text, answers, xs, ys):
    frame = uploaded(text)
    for option, answer in answers.items():
        assert frame["error"]["key"] == option
        frame = after(frame["state"], option, answer)
    plotted = source(YOUR_DATA.read(frame["state"]))
    for found in suggested(read(text, **answers))[2:], (plotted.x, plotted.y):
        assert list(found[0]) == xs
        assert list(found[1]) == pytest.approx(ys)


def shown(state):
    """The axes' labels, the CSV's rows, and all else that the page says."""
    settings = YOUR_DATA.read(state)
    plot = YOUR_DATA.draw(settings).plots["fit"]
    listings = SCENES["your-data-listings"].draw(settings).listings
    words = f"{listings} {exports.script(settings).splitlines()[4]}"
    rows = list(csv.reader(io.StringIO(exports.csv(settings))))[1:]
    return str([*ticks(plot.x).values(), *ticks(plot.y).values()]), rows, words


@pytest.mark.parametrize("hours", [range(9, 20), range(20, 120, 4), range(30, 0, -3)])
def test_times_of_day_are_shown_as_times_everywhere(hours):
    times = [f"{hour % 24:02}:00:00" for hour in hours]
    lines = [f"{each},{1000 if i == 4 else i % 3}" for i, each in enumerate(times)]
    state = uploaded(" / ".join(["time,level", *lines]))["state"]
    linked = dict(parse_qsl(after(state, "share", "1")["link"]))
    for axes, rows, words in shown(state), shown(linked):
        assert ":00'" in axes and [row[1] for row in rows] == times
        assert times[4] in words and "since midnight" in words
        assert "1970-" not in axes + words and "1969-" not in axes + words


def test_a_y_that_is_a_time_of_day_is_shown_as_one():
    axes, rows, words = shown(uploaded("day,sunrise / 1,06:45 / 2,06:30 / 3,06:15")["state"])
    assert "06:30" in axes and rows[0][2:4] == ["06:45:00", "06:45:00"]
    assert "y counts seconds since midnight" in words


def test_days_with_no_year_are_shown_with_none():
    axes, rows, words = shown(uploaded("day,n / Feb 1,1 / Feb 29,2 / Mar 31,4")["state"])
    assert [row[1] for row in rows] == ["1 Feb", "29 Feb", "31 Mar"]
    assert "days since 1 Feb" in words and "197" not in axes
