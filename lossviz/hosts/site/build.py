"""`lossviz site FOLDER`"""

import hashlib
import re
import sysconfig
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from string import Template

from lossviz import web
from lossviz.hosts.overview import OVERVIEWS
from lossviz.hosts.site import folder, packages, pages, runtime
from lossviz.hosts.site.packages import KATEX, Files, Package
from lossviz.hosts.site.runtime import packed
from lossviz.lectures.programme import Programme, describe, for_anyone, programme
from lossviz.lectures.reading import read_lecture
from lossviz.lessons import LESSONS
from lossviz.lessons.lesson import PHRASES, Lesson
from lossviz.lessons.route import Page, onward
from lossviz.scene.stream import compact
from lossviz.tables.limits import MAX_BYTES, TOO_LARGE

HERE = Path(__file__).parent
VERSION = "version.txt"  # A page compares this with its own version: see boot.js.
WORKER_MODULES = ("files", "shelter", "worker")
PYODIDE_NOTICE = """Pyodide is under the Mozilla Public License 2.0 (https://mozilla.org/MPL/2.0/).
Its source is at https://github.com/pyodide/pyodide. It includes Python, whose licence follows."""


def build(target: Path, lecture: Path | None) -> None:
    try:
        folder.check(target)
        lectures = programme(read_lecture(lecture) if lecture else None)
        packages.node_program("node")  # So that its lack is known before the work.
        borrowed = packages.borrowed()
        print("Drawing the first frames…", flush=True)
        assets = _lessons(lectures)
        print("Packing Python…", flush=True)
        assets |= runtime.files(borrowed) | _typesetting(borrowed[KATEX]) | _scripts()
        files = _with_pages(assets, _licences(borrowed))
        folder.write(target, files)
    except OSError as error:
        raise ValueError(f"cannot write {error.filename}: {error.strerror}") from None
    print(f"Wrote {sum(map(len, files.values())) / 1e6:.1f} MB to {target}. To try it:")
    print(f'python -m http.server --bind 127.0.0.1 --directory "{target}"')


def _lessons(lectures: Programme) -> Files:
    """One file holds every page, so that none has to wait its turn behind Python."""
    slides = [slide for lecture in lectures.values() for slide in lecture.slides]
    site = {
        "pages": [
            *({**page._asdict(), "scene": page.path} for page in OVERVIEWS),
            *(pages.page(lesson, slides) for lesson in LESSONS.values()),
        ],
        "onward": onward(),
        "programme": describe(for_anyone(lectures)),
        "phrases": PHRASES,
        "maxBytes": MAX_BYTES,
        "tooLarge": TOO_LARGE,
    }
    sliders = {f"{name}.bin": pages.main_slider(lesson) for name, lesson in LESSONS.items()}
    overviews = {f"{page.path}.bin": html() for page, html in OVERVIEWS.items()}
    files = {"lessons.bin": site, **sliders, **overviews}
    return {name: packed(compact(content)) for name, content in files.items()}


def _typesetting(katex: Files) -> Files:
    is_needed = re.compile(r"dist/(katex\.min\.css|fonts/KaTeX_(Main|Math|Size).*woff2)").fullmatch
    files = {name.removeprefix("dist/"): data for name, data in katex.items() if is_needed(name)}
    return {**files, "katex.bin": packed(katex["dist/katex.min.js"])}


def _scripts() -> Files:
    return {
        # In one file, since a plain host would take half a second longer to send them one by one.
        "site.js": web.inline(HERE / "site.js").encode(),
        **{f"{name}.js": (HERE / f"{name}.js").read_bytes() for name in WORKER_MODULES},
        "site.css": (web.page_styles() + (HERE / "site.css").read_text("utf-8")).encode(),
        "plotly.bin": packed(web.plotly()),
        "icon.svg": (web.FOLDER / "icon.svg").read_bytes(),
    }


def _with_pages(assets: Files, licences: str) -> Files:
    """The assets' folder is named by all that the site holds, so no cache can serve an old one."""
    shell = (HERE / "page.html").read_text("utf-8")
    boot = (HERE / "boot.js").read_text("utf-8")
    whole = b"".join([*assets.values(), shell.encode(), boot.encode()])
    version = f"assets-{hashlib.sha256(whole).hexdigest()[:10]}"

    def html(page: Lesson | Page, scene: str) -> bytes:
        about = {"title": escape(page.title), "path": page.path, "scene": scene}
        return Template(shell).substitute(about, version=version, boot=boot).encode()

    files = {f"{version}/{name}": content for name, content in assets.items()}
    every: dict[str, Lesson | Page] = {**LESSONS, **{page.path: page for page in OVERVIEWS}}
    for scene, page in every.items():
        files[f"{page.path}/index.html".lstrip("/")] = html(page, scene)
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
