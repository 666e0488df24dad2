"""Large files, in the library and in the browser: python -m benchmarks.uploads"""

import io
import time
import tracemalloc

import numpy as np

from benchmarks import drags, mouse
from lossviz import Huber, fit, read_table
from tests.harness import serving, settle, track, visit
from tests.test_tables import SHEET, parts_of, saved, workbook, zipped


def csv(rows):
    generator = np.random.default_rng(rows)
    x = generator.uniform(0, 50, rows)
    y = 3 + 0.4 * x + (1 + x / 20) * generator.standard_t(3, rows)
    file = io.BytesIO()
    np.savetxt(file, np.column_stack([x, y]), "%.5f", ",", header="x,y", comments="")
    return file.getvalue()


def upload(page, content, rows):
    """Seconds from choosing the file to seeing it plotted."""
    began = time.perf_counter()
    file = {"name": f"{rows}.csv", "mimeType": "text/csv", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)
    plotted = "text => document.querySelector('.lv-sentence').textContent.includes(text)"
    page.wait_for_function(plotted, arg=f"all {rows:,} points")
    seconds = time.perf_counter() - began
    settle(page)
    return seconds


def drag(page, key):
    left, right, y, _ = track(page, key)
    rate = drags.sweep(page, left, right, y, stops=100).rate
    settle(page)
    return rate


def tukey(page):
    pill = page.locator('[data-control="losses"] [value=tukey]')
    pill.dispatch_event("click")
    rate = drag(page, "c")
    pill.dispatch_event("click")
    settle(page)
    return rate


def workbooks():
    """Seconds to read each, or to refuse it."""

    def sheet(rows):
        row = '<row r="{0}"><c r="A{0}"><v>{0}</v></c><c r="B{0}"><v>{1}</v></c></row>'
        cells = "".join(row.format(i, i * 0.37) for i in range(1, rows + 1))
        return f"<worksheet><sheetData>{cells}</sheetData></worksheet>"

    parts = parts_of(saved(workbook(Data=[], Unused=[])))
    for used, unused in (100, 0), (100, 1_000_000), (200_000, 0), (1_000_000, 0):
        content = zipped({**parts, SHEET: sheet(used), SHEET.replace("1", "2"): sheet(unused)})
        began, outcome = time.perf_counter(), "read"
        try:
            read_table(content)
        except ValueError:
            outcome = "refused"
        seconds = time.perf_counter() - began
        print(f"{used:,} rows, beside {unused:,} on another sheet: {outcome} in {seconds:.3f} s")


def library(content):
    """Seconds and peak megabytes to read a file and fit it."""
    began = time.perf_counter()
    fit(*read_table(content).xy("x", "y"), Huber())
    seconds = time.perf_counter() - began
    tracemalloc.start()
    fit(*read_table(content).xy("x", "y"), Huber())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 2**20


def main():
    library(csv(10))
    print("| Rows | Read and fit | Peak memory | Upload to plot | δ redraws/s | τ | Tukey's c |")
    print("|---" * 7 + "|")
    with mouse.laptop() as page, serving() as server:
        time.sleep(5)
        for rows in 1000, 10_000, 50_000, 100_000, 200_000:
            content = csv(rows)
            seconds, megabytes = library(content)
            visit(page, f"{server.url}/your-data")
            print(
                f"| {rows:,} | {seconds:.2f} s | {megabytes:.0f} MB "
                f"| {upload(page, content, rows):.1f} s "
                f"| {drag(page, 'delta'):.0f} | {drag(page, 'tau'):.0f} | {tukey(page):.0f} |",
                flush=True,
            )
    workbooks()


if __name__ == "__main__":
    main()
