"""`lossviz site FOLDER`

Large files are compressed here and unpacked by the page, since a plain host may not compress.
"""

import gzip
import hashlib
import io
import re
import sysconfig
import zipfile
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from string import Template

from lossviz import web
from lossviz.hosts.site import folder, packages, pages
from lossviz.hosts.site.packages import KATEX, PYODIDE, WHEELS, Files, Package
from lossviz.lessons import LESSONS
from lossviz.lessons.lecture import BUILT_IN, Step, read_lecture
from lossviz.lessons.lesson import PHRASES, Lesson
from lossviz.scene.stream import compact
from lossviz.tables.limits import MAX_BYTES, TOO_LARGE

HERE = Path(__file__).parent
PACKAGE = HERE.parent.parent
VERSION = "version.txt"  # A page compares this with its own version: see boot.js.
UNUSED = re.compile(
    r"^lossviz/(_app|hosts/(streamlit|site|notebook))/"
    r"|^numpy/(f2py|testing|_core/include|_core/lib|random/lib|random/_examples)/"
    r"|/(tests|__pycache__)/|_tests\.|\.(pyi|pxd)$|\.dist-info/"
)
PYODIDE_NOTICE = """Pyodide is under the Mozilla Public License 2.0 (https://mozilla.org/MPL/2.0/).
Its source is at https://github.com/pyodide/pyodide. It includes Python, whose licence follows."""


def build(target: Path, lecture: Path | None) -> None:
    try:
        folder.check(target)
        steps = read_lecture(lecture or BUILT_IN)
        borrowed = packages.borrowed()
        print("Drawing the first frames…", flush=True)
        assets = _lessons(steps)
        print("Packing Python…", flush=True)
        assets |= _runtime(borrowed) | _typesetting(borrowed[KATEX]) | _scripts()
        files = _with_pages(assets, _licences(borrowed))
        folder.write(target, files)
    except OSError as error:
        raise ValueError(f"cannot write {error.filename}: {error.strerror}") from None
    print(f"Wrote {sum(map(len, files.values())) / 1e6:.1f} MB to {target}. To try it:")
    print(f'python -m http.server --bind 127.0.0.1 --directory "{target}"')


def _packed(content: str | bytes) -> bytes:
    return gzip.compress(content.encode() if isinstance(content, str) else content, 7, mtime=0)


def _lessons(steps: list[Step]) -> Files:
    """One file holds every page, so that none has to wait its turn behind Python."""
    site = {
        "pages": [pages.page(lesson, steps) for lesson in LESSONS.values()],
        "steps": [step._asdict() for step in steps],
        "phrases": PHRASES,
        "maxBytes": MAX_BYTES,
        "tooLarge": TOO_LARGE,
    }
    sliders = {f"{name}.bin": pages.main_slider(lesson) for name, lesson in LESSONS.items()}
    files = {"lessons.bin": site, **sliders}
    return {name: _packed(compact(content)) for name, content in files.items()}


def _runtime(borrowed: dict[Package, Files]) -> Files:
    pyodide = borrowed[PYODIDE]
    ours = (path for path in sorted(PACKAGE.rglob("*")) if path.is_file())
    library = {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in ours}
    for wheel in WHEELS:
        library |= borrowed[wheel]
    # Stored, and then compressed whole, which is smaller and is unpacked by the browser itself.
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as packed:
        for name, content in library.items():
            if not UNUSED.search(name):
                packed.writestr(zipfile.ZipInfo(name), content)
    return {
        "library.bin": _packed(archive.getvalue()),
        "pyodide.js": pyodide["pyodide.mjs"],
        "pyodide-lock.json": pyodide["pyodide-lock.json"],
        "pyodide.asm.bin": _packed(pyodide["pyodide.asm.mjs"]),
        "pyodide.wasm.bin": _packed(pyodide["pyodide.asm.wasm"]),
        "python_stdlib.zip": pyodide["python_stdlib.zip"],
    }


def _typesetting(katex: Files) -> Files:
    is_needed = re.compile(r"dist/(katex\.min\.css|fonts/KaTeX_(Main|Math|Size).*woff2)").fullmatch
    files = {name.removeprefix("dist/"): data for name, data in katex.items() if is_needed(name)}
    return {**files, "katex.bin": _packed(katex["dist/katex.min.js"])}


def _scripts() -> Files:
    return {
        "site.js": web.script(HERE / "site.js").encode(),
        "worker.js": web.script(HERE / "worker.js").encode(),
        "site.css": (web.styles() + (HERE / "site.css").read_text("utf-8")).encode(),
        "plotly.bin": _packed(web.plotly()),
        "icon.svg": (web.FOLDER / "icon.svg").read_bytes(),
    }


def _with_pages(assets: Files, licences: str) -> Files:
    """The assets' folder is named by all that the site holds, so no cache can serve an old one."""
    shell = (HERE / "page.html").read_text("utf-8")
    boot = (HERE / "boot.js").read_text("utf-8")
    whole = b"".join([*assets.values(), shell.encode(), boot.encode()])
    version = f"assets-{hashlib.sha256(whole).hexdigest()[:10]}"

    def html(lesson: Lesson) -> bytes:
        page = {"title": escape(lesson.title), "path": lesson.path, "scene": lesson.scene.name}
        return Template(shell).substitute(page, version=version, boot=boot).encode()

    files = {f"{version}/{name}": content for name, content in assets.items()}
    files |= {f"{each.path}/index.html".lstrip("/"): html(each) for each in LESSONS.values()}
    files["LICENCES.txt"] = licences.encode()
    listed = f"const [VERSION, FILES] = {compact([version, list(files)])};\n"
    offline = listed + (HERE / "offline.js").read_text("utf-8")
    # The version is written last, so that nobody is sent to a site that is not yet whole.
    return {**files, "offline.js": offline.encode(), ".nojekyll": b"", VERSION: version.encode()}


def _licences(borrowed: dict[Package, Files]) -> str:
    python = Path(sysconfig.get_path("stdlib"), "LICENSE.txt")
    python_licence = (
        python.read_text("utf-8") if python.is_file() else "https://docs.python.org/3/license.html"
    )
    plotly = (each for each in distribution("plotly").files or () if "LICENSE" in each.name)
    parts = [packages.notices(package, files) for package, files in borrowed.items()]
    parts.insert(1, f"{PYODIDE_NOTICE}\n\n{python_licence}")
    return "\n\n".join([*parts, "======== plotly ========", *(each.read_text() for each in plotly)])
