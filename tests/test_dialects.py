"""Random tables in random dialects are each read right, or asked about."""

import csv
import io
import random
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from lossviz.tables import AmbiguousError, read_table

DAYS = {
    "%Y-%m-%d": "ymd", "%d/%m/%Y": "dmy", "%m/%d/%Y": "mdy", "%d.%m.%y": "dmy", "%y-%m-%d": "ymd",
    "%d-%b-%y": "dmy", "%B %d, %Y": "mdy", "%Y-%m-%d %H:%M": "ymd", "%m/%d/%Y %I:%M %p": "mdy",
}  # fmt: skip


def random_file(seed):
    """A file, the points in it, and the right answer to each question that it may raise."""
    pick = random.Random(seed)
    separator, mark = pick.choice(",;\t| "), pick.choice(".,")
    count, decimals, scale = pick.randint(2, 30), pick.randint(0, 4), 10 ** pick.randint(0, 6)
    grouping = pick.choice(["", ","])
    if separator in ", " and mark == "," and not decimals:
        grouping = ""  # 7,158.074 is also how a clean file writes three decimals, and is read so.
    ys = [round(pick.uniform(-0.2, 1) * scale, decimals) for _ in range(count)]
    swap = str.maketrans(".,", ",.") if mark == "," else {}
    cells = [f"{y:{grouping}.{decimals}f}".translate(swap) for y in ys]
    xs, spelling = sorted(pick.sample(range(500), count)), pick.choice([*DAYS, *[None] * 6])
    firsts = list(map(str, xs))
    if spelling:
        start = datetime(pick.randint(1970, 2040), 1, 1, tzinfo=UTC)
        days = [start + timedelta(x) for x in xs]
        xs, firsts = [day.timestamp() for day in days], [day.strftime(spelling) for day in days]
    rows = [list(row) for row in zip(firsts, cells, strict=True)]
    names = ["when", "level"]
    if has_labels := pick.random() < 0.4:
        names, rows = ["site", *names], [[f"S{i}", *row] for i, row in enumerate(rows)]
    if pick.random() < 0.2:
        rows.insert(pick.randrange(1, count), [])
    if has_labels and pick.random() < 0.3:
        rows.append([pick.choice(["Total", "Mean"]), "7", "8"])
    above = []
    if has_header := pick.random() < 0.8:
        title = pick.choice([[], [["Results"]], [["Field trip"], []], [["# by hand"]]])
        units = [["(code)"] * has_labels + ["(s)", "(kg)"]] * (separator != " " and seed % 5 == 0)
        above = [*title, names, *units]
    file = io.StringIO()
    quoting = pick.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    ending = pick.choice(["\n", "\r\n"])
    csv.writer(file, delimiter=separator, quoting=quoting, lineterminator=ending).writerows(
        above + rows
    )
    answers = {"separator": separator, "decimal": mark, "date_order": DAYS.get(spelling)}
    answers["summaries"] = "skip"
    answers["header_row"] = len(title) + 1 if has_header else 0
    content = file.getvalue().encode(pick.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return content, (xs, ys), answers


def read_with_answers(content, answers):
    options = {}
    while True:
        try:
            table = read_table(content, **options)
            chosen = table.select(*table.suggested)
            return chosen.x.tolist(), chosen.y.tolist()
        except AmbiguousError as question:
            assert question.option not in options and answers[question.option] in question.choices
            options[question.option] = answers[question.option]


@pytest.mark.parametrize("first", range(0, 600, 100))
def test_each_is_read_right_or_asked_about(first):
    for seed in range(first, first + 100):
        content, expected, answers = random_file(seed)
        assert read_with_answers(content, answers) == expected, seed


AWKWARD = [
    ["1", "-4", "250", "1,234", "2.5", "-9999", "1e999"],
    ["12%", "0.14", "1.2M", "$3", "(4)", "1e308k"],
    ["1:23", "1:23.45", "14:30", "25:61", "2:30 PM", "12:00 EST", "58"],
    ["01-Feb", "29-Feb", "Feb-30", "Jan-24", "03/04/25", "0000-00-00", "2024-01-02 25:00"],
    ["2005-06", "2006-07", "2012-13", "03-1991", "09.1991", "20240101"],
    ["Total", "Mean", "Max", "ok", "NA", "#", "->", ""],
]


def awkward_file(pick):
    """Each column has a few cells of one sort, and now and then one of another."""
    columns = [pick.sample(sort, 3) for sort in pick.choices(AWKWARD, k=pick.randint(2, 4))]
    rows = [pick.choices(["x", "date", "time", "id", "lap", ""], k=len(columns))]
    for _ in range(pick.randint(1, 6)):
        sorts = (each if pick.random() < 0.9 else pick.choice(AWKWARD) for each in columns)
        rows.append([pick.choice(sort) for sort in sorts])
    return "\n".join(map(pick.choice(",;\t ").join, rows)).encode()


@pytest.mark.filterwarnings("error")
def test_any_answers_lead_to_an_account_of_every_row_or_to_a_message():
    read = 0
    for seed in range(800):
        pick = random.Random(seed)
        content = awkward_file(pick)
        given = []
        while True:
            try:
                table = read_table(content, **dict(given))
                chosen = table.select(*table.suggested)
            except AmbiguousError as question:
                given.append((question.option, pick.choice(list(question.choices))))
                assert len(given) == len(set(given)), content
                continue
            except ValueError as error:
                assert "row" in str(error).lower() or "The file" in str(error), content
                break
            accounted = {table.rows.header, *chosen.rows, *chosen.reasons, *table.rows.skipped}
            assert accounted >= set(table.grid.lines), content
            assert np.isfinite([chosen.x, chosen.y]).all(), content
            read += 1
            break
    assert read > 400
