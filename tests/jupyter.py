"""A real JupyterLab on loopback, and a notebook that is open in it."""

import re
import sys
from base64 import b64decode
from contextlib import contextmanager
from uuid import uuid4
from xml.etree import ElementTree

import nbformat

from tests.harness import free_port, running

# JupyterLab sets its widgets up only after it has called the kernel idle. A widget that is made
# before then finds nobody listening, and is closed.
WIDGETS_ARE_READY = """() => {
    const rendermime = window.jupyterapp?.shell.currentWidget?.content?.rendermime;
    const type = "application/vnd.jupyter.widget-view+json";
    const renderer = rendermime?.mimeTypes.includes(type) && rendermime.createRenderer(type);
    if (renderer) renderer._manager.promise.then((manager) => (window.widgets = manager));
    return window.widgets?.restoredStatus && !document.querySelector("#jupyterlab-splash");
}"""


def private_folders(folder):
    names = ("CONFIG", "DATA", "RUNTIME")
    return {f"JUPYTER_{name}_DIR": str(folder / name) for name in names} | {
        "JUPYTERLAB_SETTINGS_DIR": str(folder / "settings"),
        "IPYTHONDIR": str(folder / "ipython"),
    }


def write_notebook(path, cells):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(each) for each in cells]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)


def drawings(html):
    """The SVG of each still plot."""
    images = re.findall(r'<img alt=[^>]*"data:image/svg\+xml;base64,([^"]+)"', html)
    return [ElementTree.fromstring(b64decode(each)) for each in images]


@contextmanager
def jupyterlab(folder, **environment):
    port = free_port()
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += [f"--port={port}", "--IdentityProvider.token=test", "--expose-app-in-browser"]
    # It must not ask any other host for news, updates or extensions.
    command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    environment |= private_folders(folder)
    with running(command, port, folder, quiet=True, **environment) as lab:
        lab.folder = folder
        yield lab


class Notebook:
    def __init__(self, page, lab, cells):
        name = uuid4().hex
        self.page, self.path = page, lab.folder / f"{name}.ipynb"
        write_notebook(self.path, cells)
        page.goto(f"{lab.url}/doc/workspaces/{name}/tree/{name}.ipynb?token=test")
        self.wait_until_ready()

    def wait_until_ready(self):
        self.page.wait_for_function(WIDGETS_ARE_READY, timeout=90_000)
        self.page.evaluate("jupyterapp.shell.collapseLeft()")

    def command(self, name, **arguments):
        """Returns when the command has finished: for a cell, when it has run."""
        script = "async ([name, given]) => { await jupyterapp.commands.execute(name, given) }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")

    def select(self, index):
        self.page.evaluate("i => jupyterapp.shell.currentWidget.content.activeCellIndex = i", index)

    def run(self, index):
        self.select(index)
        self.command("notebook:run-cell")

    def cell(self, index):
        return self.page.locator(".jp-CodeCell").nth(index)

    def reload(self):
        self.command("docmanager:save")
        self.page.reload()
        self.wait_until_ready()

    def shut_down(self):
        self.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
