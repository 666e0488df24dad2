"""Compiles zipped modules, which spares each visitor's browser the work.

Bytecode suits only the Python that made it, so runtime.py runs this in Pyodide, under Node.js.
"""

import marshal
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path
from zipfile import ZipFile, ZipInfo

UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # Never compared with its source: see PEP 552.


def compiled(name: str, content: bytes) -> dict[str, bytes]:
    if not name.endswith(".py"):
        return {name: content}
    code = compile(content, name, "exec", dont_inherit=True)
    bytecode = MAGIC_NUMBER + UNCHECKED + marshal.dumps(code)
    if name.startswith("lossviz/"):  # "Show the source" needs it.
        return {name: content, cache_from_source(name): bytecode}
    return {f"{name}c": bytecode}


def compile_archive(path: Path) -> None:
    with ZipFile(path) as sources, ZipFile(path.with_suffix(".compiled"), "w") as result:
        for source in sources.namelist():
            for name, content in compiled(source, sources.read(source)).items():
                result.writestr(ZipInfo(name), content)


if __name__ == "__main__":
    for archive in Path("/build").glob("*.sources"):
        compile_archive(archive)
