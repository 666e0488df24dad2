"""Python for the browser: only what lossviz may need, compiled and compressed."""

import gzip
import io
import json
import lzma
import re
import subprocess
import tempfile
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from lossviz.hosts.site.packages import PYODIDE, WHEELS, Files, Package, node_program

HERE = Path(__file__).parent
PACKAGE = HERE.parent.parent
PART_OF = {"numpy": "numpy", "contourpy": "library"}  # The other wheels wait for the first upload.
UNUSED = re.compile(
    r"^lossviz/(_app|hosts/(streamlit|site|notebook))/"
    r"|^numpy/(f2py|testing|_core/include|_core/lib|random/lib|random/_examples)/|/lapack_lite\."
    r"|/(tests|__pycache__)/|_tests\.|\.(pyi|pxd)$|\.dist-info/"
    # The standard library's tools for networks, processes, terminals and programmers.
    r"|^(email|http|xmlrpc|wsgiref|ftplib|imaplib|poplib|smtplib|mailbox|socketserver|webbrowser"
    r"|multiprocessing|sqlite3|_pyrepl|argparse|optparse|configparser|plistlib|wave"
    r"|unittest|doctest|pdb|bdb|pydoc|pickletools|profile|pstats|trace|_pyio|_pydatetime"
    r"|modulefinder|compileall|symtable|tracemalloc|tarfile|mimetypes|gettext|zipapp)[/.]"
    r"|^(xml/(dom|sax)|logging/(config|handlers)|urllib/(request|robotparser))[/.]"
)
# With the settings that worker.js gives Python, which leave out docstrings.
RUN_BYTECODE = """
import { loadPyodide } from "./pyodide.mjs";
const python = await loadPyodide({ env: { PYTHONOPTIMIZE: "2" } });
python.mountNodeFS("/build", process.cwd());
python.runPython(python.FS.readFile("/build/bytecode.py", { encoding: "utf8" }));
"""


def packed(content: str | bytes) -> bytes:
    """For `unpacked` in files.js, since a plain host may not compress."""
    return gzip.compress(content.encode() if isinstance(content, str) else content, 7, mtime=0)


def files(borrowed: dict[Package, Files]) -> Files:
    pyodide = borrowed[PYODIDE]
    with ZipFile(io.BytesIO(pyodide["python_stdlib.zip"])) as archive:
        stdlib = {name: archive.read(name) for name in archive.namelist()}
    ours = (path for path in sorted(PACKAGE.rglob("*")) if path.is_file())
    library = {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in ours}
    parts = {"stdlib": stdlib, "numpy": {}, "library": library, "reader": {}}
    for wheel in WHEELS:
        parts[PART_OF.get(wheel.name, "reader")] |= borrowed[wheel]
    compiled = _compiled(pyodide, {name: _zipped(part) for name, part in parts.items()})
    lock = {**json.loads(pyodide["pyodide-lock.json"]), "packages": {}}
    return {
        "pyodide.js": pyodide["pyodide.mjs"],
        "pyodide-lock.json": json.dumps(lock).encode(),
        "pyodide.asm.bin": packed(pyodide["pyodide.asm.mjs"]),
        "pyodide.wasm.bin": packed(pyodide["pyodide.asm.wasm"]),
        "stdlib.bin": packed(compiled["stdlib"]),
        # A third smaller than with gzip, but only Python can unpack them.
        **{f"{name}.bin": lzma.compress(compiled[name]) for name in ("numpy", "library", "reader")},
    }


def _zipped(modules: Files) -> bytes:
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, module in modules.items():
            if not UNUSED.search(name):
                archive.writestr(ZipInfo(name), module)
    return content.getvalue()


def _compiled(pyodide: Files, archives: Files) -> Files:
    inputs = {f"{name}.sources": archive for name, archive in archives.items()}
    inputs["bytecode.py"] = (HERE / "bytecode.py").read_bytes()
    inputs["run.mjs"] = RUN_BYTECODE.encode()
    with tempfile.TemporaryDirectory() as folder:
        for name, content in (pyodide | inputs).items():
            Path(folder, name).write_bytes(content)
        command = [node_program("node"), "run.mjs"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode:
            said = done.stderr.strip()[-600:]
            raise ValueError(f"Node.js must be 26 or later, to run Pyodide. It said:\n{said}")
        return {name: Path(folder, f"{name}.compiled").read_bytes() for name in archives}
