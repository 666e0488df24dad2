import csv
import io
import pickle
import zipfile
from datetime import UTC, date, datetime, time, timedelta

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lossviz.tables import AmbiguousError, read_table
from lossviz.tables.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES

quick = settings(max_examples=40)
SHEET = "xl/worksheets/sheet1.xml"


def read(text, **options):
    return read_table(text.encode(), **options)


def points(table, x="x", y="y"):
    chosen = table.select(x, y)
    return chosen.x.tolist(), chosen.y.tolist()


def column(*cells, **options):
    text = "x;y\n" + "".join(f"{cell};1\n" for cell in cells)
    return points(read(text, **options))[0]


def seconds(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def parts_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def with_part(name, content):
    return zipped({**parts_of(saved(workbook(Data=[["x", "y"], [1, 2]]))), name: content})


def test_trailing_separators_do_not_slide_columns_left():
    table = read("hour,temp,rh\n1,70,40,\n2,72,45,\n3,74,41,\n")
    assert table.columns == ("hour", "temp", "rh")
    assert points(table, "hour", "temp") == ([1, 2, 3], [70, 72, 74])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_european_export_can_be_read_twice(encoding):
    file = io.BytesIO("Zeit;Temp °C\n1;20,5\n2;21,5\n3;22,5\n".encode(encoding))
    for _ in range(2):
        assert points(read_table(file), "Zeit", "Temp °C") == ([1, 2, 3], [20.5, 21.5, 22.5])
    assert file.tell() == 0


@pytest.mark.parametrize("name", ["µ²€±", "温度", "Größe", "Δt", "é", "Температура", "✅ ok"])
def test_utf8_names_survive(name):
    assert read(f"x,{name}\n1,2\n").columns == ("x", name)


def test_constant_column():
    assert points(read("x,y\n1,5\n2,5\n3,5")) == ([1, 2, 3], [5, 5, 5])


def test_paths_and_text_files(tmp_path):
    path = tmp_path / "misnamed.xlsx"
    path.write_text("x,y\n1,2\n")
    for source in (path, str(path), io.StringIO("x,y\n1,2\n")):
        assert points(read_table(source)) == ([1], [2])
    with pytest.raises(ValueError, match="Cannot open"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("x\ty\r\n1\t2,5\r\n3\t4\r\n", [2, 3]),
        ("x|y\r1|2.5\r3|4", [2, 3]),
        ("sep=;\nx;y\n1;2,5\n3;4\n;\n;\n", [3, 4]),
        (' X , "Y" \n "1" , \'2.5\'\n3, 4 \n', [2, 3]),
        ("Results, final\n\nx,y\n1,2.5\n\n3,4\n", [4, 6]),
        ("Station,Bern\nExported,2025-01-01\nx,y\n1,2.5\n3,4\n", [4, 5]),
        ("# one, two; three\n# x,y\n1,2.5\n3,4\n", [3, 4]),
        ("x,y\ns,°C\n1,2.5\n3,4\n", [3, 4]),
        ("Group,\nx,y\n1,2.5\n3,4\n", [3, 4]),
        (",x,y\n,1,2.5\n,3,4\n", [2, 3]),
        ('x,y,note\n1,2.5,"two\nlines"\n3,4\n', [2, 3]),
        ('x,y\n1,"2,5"\n3,4\n', [2, 3]),
    ],
)
def test_layouts_give_the_clean_result(text, rows):
    chosen = read(text).select("x", "y")
    assert (chosen.x.tolist(), chosen.y.tolist()) == ([1, 3], [2.5, 4])
    assert (chosen.rows.tolist(), chosen.skipped.tolist()) == (rows, [])


@pytest.mark.parametrize(
    ("text", "columns", "suggested", "y"),
    [
        ("1,70\n2,72\n", ("column 1", "column 2"), ("column 1", "column 2"), [70, 72]),
        ("Title\n\n1,70\n2,72\n", ("column 1", "column 2"), ("column 1", "column 2"), [70, 72]),
        ("1,NA\n2,72\n", ("column 1", "column 2"), ("column 1", "column 2"), [72]),
        ("5\n6\n", ("column 1",), (None, "column 1"), [5, 6]),
        ("20,5\n21\n", ("column 1",), (None, "column 1"), [20.5, 21]),
        ("temp\n20,5\n21,5\n", ("temp",), (None, "temp"), [20.5, 21.5]),
        ("a,A,\n1,2,3\n", ("a", "A (2)", "column 3"), ("a", "A (2)"), [2]),
        (",a,b\n0,1,2\n1,3,4\n", ("column 1", "a", "b"), ("a", "b"), [2, 4]),
        ("n,day\n7,2025-01-01\n", ("n", "day"), ("day", "n"), [7]),
        ("site,n\nBern,7\nChur,8\n", ("site", "n"), (None, "n"), [7, 8]),
        ("land,2023,2024\nA,1,2\nB,3,4\n", ("land", "2023", "2024"), ("2023", "2024"), [2, 4]),
    ],
)
def test_names_and_suggestions(text, columns, suggested, y):
    table = read(text)
    assert (table.columns, table.suggested) == (columns, suggested)
    assert points(table, *suggested)[1] == y


def test_names_match_loosely_and_unknown_ones_list_the_columns():
    table = read("Hour,Air  temp,site\n1,2,Bern\n")
    assert table.plottable == ("Hour", "Air temp")
    assert table.select(" hour", "AIR TEMP ").y_name == "Air temp"
    with pytest.raises(ValueError, match=r"no column 'rh'.*'Hour', 'Air temp', 'site'"):
        table.select("hour", "rh")
    with pytest.raises(ValueError, match="'site' is not on offer: it holds text"):
        table.select("hour", "site")


def test_skipped_rows_are_named():
    table = read("x,y\n1,oops\n2,20\n\n3,\n4,1e999\n5,50\n6,60\nTotal,130\n")
    chosen = table.select(None, "y")
    assert (chosen.x.tolist(), chosen.rows.tolist()) == ([2, 5, 6], [3, 7, 8])
    assert chosen.skipped.tolist() == [2, 5, 6, 9]
    with pytest.warns(UserWarning, match=r"rows 2, 5, 6: no number in “y”.* row 9: a summary"):
        table.xy("x", "y")


def test_total_as_a_category_is_data():
    table = read("sex,y\nMen,1\nTotal,3\nMen,2\nTotal,4\n")
    assert points(table, None)[1] == [1, 3, 2, 4]


NUMBERS = {
    "1,234.5": 1234.5,
    "1.234,5": 1234.5,
    "1\u202f234,5": 1234.5,
    "1'234.5": 1234.5,
    "1,234,567": 1234567,
    "12,34,567": 1234567,
    "0,125": 0.125,
    "\u22122.5": -2.5,
    "(2.5)": -2.5,
    "2.5-": -2.5,
    "-$2.50": -2.5,
    "2,50 €": 2.5,
    "12%": 12,
    "+.5": 0.5,
    "1,5E-03": 0.0015,
    "\uff11\uff12": 12,
}


@pytest.mark.parametrize("cell", NUMBERS)
def test_number_spellings(cell):
    assert column(cell) == [NUMBERS[cell]]


@pytest.mark.parametrize(
    "cell", ["10²", "1,2,3", "1 2", "3-4", "<5", "(-5)", "0x10", "nan", "TRUE"]
)
def test_near_numbers_are_skipped(cell):
    assert column(7, cell, 8) == [7, 8]


def test_decimal_mark_is_settled_by_the_column_then_the_file():
    assert column("1,234", "2,5") == [1.234, 2.5]
    assert column("1,234", "2.5") == [1234, 2.5]
    assert points(read("x;y\n1.234;0,5\n")) == ([1234], [0.5])
    assert points(read("x,y\n1.234,5\n")) == ([1.234], [5])


@pytest.mark.parametrize("text", ["x;y\n1;1,234\n", 'x,y\n1,"1,234"\n'])
def test_ambiguous_decimal_mark(text):
    assert points(read(text), None, "x") == ([1], [1])
    with pytest.raises(AmbiguousError, match=r"'y', 1,234 .*decimal=','") as caught:
        read(text).xy("x", "y")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.option, error.choices) == ("decimal", {".": "1234", ",": "1 and 234 thousandths"})
    assert [points(read(text, decimal=mark))[1] for mark in ".,"] == [[1234], [1.234]]


DATES = {
    (2025, 3, 14): [
        "2025-03-14", "2025/3/14", "14/03/2025", "3/14/25", "14.03.2025", "14-Mar-25",
        "March 14th, 2025", "Fri, 14 Mar 2025", "3/14/2025 12:00 AM",
    ],
    (2025, 3, 14, 13, 5): [
        "2025-03-14T13:05:00Z", "2025-03-14 13:05", "3/14/2025, 1:05 PM",
        "2025-03-14T18:35:00+05:30", "2025-03-14 09:35:00-0330",
    ],
    (2025, 3, 14, 0, 0, 1, 250000): ["2025-03-14 00:00:01.25"],
    (2025, 8, 1): ["2025-08", "August 2025", "08/2025", "Aug 1st 2025 0:00", "1 August 2025"],
    (1999, 6, 2): ["June 2, 1999", "2-Jun-99"],
    (1970, 1, 1, 14, 30): ["14:30"],
}  # fmt: skip


@pytest.mark.parametrize(("cell", "parts"), [(c, p) for p, cells in DATES.items() for c in cells])
def test_date_spellings(cell, parts):
    assert column(cell) == [seconds(*parts)]


def test_date_order_is_settled_by_the_column():
    assert column("03/04/2025", "13/04/2025") == [seconds(2025, 4, 3), seconds(2025, 4, 13)]
    assert column("03/04/2025", "04/13/2025") == [seconds(2025, 3, 4), seconds(2025, 4, 13)]
    assert column("01/01/2025", "31/02/2025", "soon") == [seconds(2025, 1, 1)]


@pytest.mark.parametrize("others", [[], ["13/04/2025", "04/13/2025"]])
def test_ambiguous_date_order(others):
    with pytest.raises(AmbiguousError, match=r"'x', 03/04/2025 .*date_order='dmy'") as caught:
        column("03/04/2025", *others)
    assert caught.value.choices == {"dmy": "3 April 2025", "mdy": "4 March 2025"}
    assert column("03/04/2025", *others, date_order="dmy")[0] == seconds(2025, 4, 3)
    assert column("03/04/2025", *others, date_order="mdy")[0] == seconds(2025, 3, 4)


def test_workbook_sheets():
    data = [[], [None, "x", "y"], [None, date(2025, 4, 3), 1.234], [None, date(2025, 4, 4), "#N/A"]]
    file = saved(workbook(Empty=[], Notes=[["Version", 2]], Data=data, More=[["x", "y"], [1, 2]]))
    table = pickle.loads(pickle.dumps(read_table(file, decimal=",")))
    assert (table.sheets, table.sheet) == (("Empty", "Notes", "Data", "More"), "Data")
    assert points(table) == ([seconds(2025, 4, 3)], [1.234])
    chosen = table.select("x", "y")
    assert (chosen.rows.tolist(), chosen.skipped.tolist(), chosen.x_is_date) == ([3], [4], True)
    assert points(read_table(file, sheet="more")) == ([1], [2])
    with pytest.raises(ValueError, match=r"no sheet 'Other'.*'Notes'"):
        read_table(file, sheet="Other")
    with pytest.raises(ValueError, match="'Empty' has no column of numbers"):
        read_table(file, sheet="Empty")


def test_workbook_times_and_durations():
    file = saved(workbook(Data=[["x", "y"], [time(1, 30), timedelta(hours=30)]]))
    assert points(read_table(file)) == ([5400], [108000])


def test_workbook_numbers_do_not_settle_typed_ones():
    with pytest.raises(AmbiguousError):
        read_table(saved(workbook(Data=[["x", "y"], [0.5, "1,234"]]))).select("x", "y")


def test_far_cell_is_refused_unless_it_is_only_formatting():
    book = workbook(Data=[["x", "y"], [1, 2]])
    book["Data"]["GR200000"].number_format = "0.00"
    assert points(read_table(saved(book))) == ([1], [2])
    book["Data"]["GR200000"] = 1
    with pytest.raises(ValueError, match="spans 40,000,000 cells"):
        read_table(saved(book))


def test_far_cell_without_an_address_is_refused():
    cell = "<c><v>1</v></c>"
    xml = f'<sheetData><row r="1">{cell * 100}</row><row r="900000">{cell}</row></sheetData>'
    with pytest.raises(ValueError, match="spans 90,000,000 cells"):
        read_table(with_part(SHEET, xml))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \n,,\n", "empty"),
        (b"x,y\n", "no column of numbers. It has only one row"),
        (b"a,b\nc,d\n", "no column of numbers"),
        (b"%PDF-1.7\n1,2", "PDF"),
        (b"\x89PNG\r\n", "image"),
        (b"\xd0\xcf\x11\xe0", r"old \.xls"),
        (b'{"x": [1, 2, 3]}', "JSON"),
        (b"\x00\x01\x02\x03", "not text"),
        (b"PK\x03\x04 cut short", "damaged"),
        (with_part("xl/workbook.xml", "<"), "damaged"),
        (zipped({"data.csv": "1,2"}), "not an XLSX"),
        (b'x,y\n1,2\n3,"4\n5,6\n', "Row 3 opens a quote"),
        (b"x,y\n1,900\n2,1,200\n", "Row 3 has more cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_name_the_cause(data, cause):
    with pytest.raises(ValueError, match=cause):
        read_table(data)


@pytest.mark.parametrize("option", ["sheet", "date_order", "decimal"])
def test_bad_options(option):
    with pytest.raises(ValueError, match=option):
        read("1,2", **{option: "other"})


def test_limits():
    assert len(read("x,y\n" + "1,2\n" * MAX_ROWS).select("x", "y").x) == MAX_ROWS
    assert len(read("1;" * MAX_COLUMNS).columns) == MAX_COLUMNS
    for data, cause in [
        (b"x,y\n" + b"1,2\n" * (MAX_ROWS + 1), "rows than the limit of 200,000"),
        (b"1;" * (MAX_COLUMNS + 1), "columns than the limit of 200"),
        (bytes(MAX_BYTES + 1), "limit of 20 MB"),
        (with_part(SHEET, bytes(MAX_UNPACKED_BYTES + 1)), "unpacks"),
    ]:
        with pytest.raises(ValueError, match=cause):
            read_table(data)


@quick
@given(
    st.lists(
        st.tuples(
            st.datetimes(datetime(1900, 1, 1), datetime(2100, 1, 1)),
            st.floats(allow_nan=False, allow_infinity=False),
        ),
        min_size=1,
    ),
    st.sampled_from(",;\t"),
    st.sampled_from(".,"),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S", "%d.%m.%Y %H:%M:%S", "%B %d, %Y %I:%M:%S %p"]),
)
def test_what_is_written_is_read_back_exactly(pairs, delimiter, decimal, spelling):
    file = io.StringIO()
    rows = [(when.strftime(spelling), repr(y).replace(".", decimal)) for when, y in pairs]
    csv.writer(file, delimiter=delimiter).writerows([("x", "y"), *rows])
    xs, ys = points(read_table(file, decimal=decimal, date_order="dmy"))
    assert xs == [seconds(*when.timetuple()[:6]) for when, _ in pairs]
    assert ys == [y for _, y in pairs]


@quick
@given(st.text('0123456789,,;\t\n\n\r".-/: xe#', max_size=60))
def test_any_text_gives_points_or_a_plain_error(text):
    try:
        table = read(text)
        chosen = table.select(*table.suggested)
    except ValueError as error:
        assert type(error) in (ValueError, AmbiguousError)
    else:
        assert len(chosen.x) == len(chosen.y) == len(chosen.rows) > 0


@pytest.mark.parametrize("last", ["15;153;Total", "15;153;Gesamt", "Insgesamt;153;"])
def test_the_last_rows_total_may_be_labelled_in_any_column(last):
    table = read_table(f"a;b;c\n1;10,5;x\n2;19,5;x\n3;31;x\n4;40;x\n5;52;x\n{last}\n".encode())
    assert table.select("a", "b").x.tolist() == [1, 2, 3, 4, 5]
