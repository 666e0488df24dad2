import subprocess
import sys
import zipfile

from tests.harness import ROOT, free_port, running, visit


def test_the_wheel_holds_the_app_and_serves_it_from_any_folder(tmp_path, page):
    subprocess.run([sys.executable, "-m", "build", "-w", "-n", "-o", tmp_path, ROOT], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info" not in name}
        wheel.extractall(tmp_path / "site")

    def files(*patterns):
        found = (path for pattern in patterns for path in ROOT.glob(pattern) if path.is_file())
        return {
            path.relative_to(ROOT).as_posix() for path in found if "__pycache__" not in path.parts
        }

    app = files("app.py", "pages/*", ".streamlit/config.toml")
    assert names == files("lossviz/**/*") | {f"lossviz/_app/{name}" for name in app}
    # Root may write anywhere, so instead see that nothing is written beside the code.
    installed, port = set((tmp_path / "site").rglob("*")), free_port()
    command = [sys.executable, "-m", "lossviz", "--no-browser", f"--port={port}"]
    with running(
        command, port, cwd=tmp_path, PYTHONPATH=str(tmp_path / "site"), PYTHONDONTWRITEBYTECODE="1"
    ) as server:
        visit(page, f"{server.url}/training")
        assert page.locator("h1").evaluate("h => getComputedStyle(h).color") == "rgb(28, 36, 48)"
    assert set((tmp_path / "site").rglob("*")) == installed
