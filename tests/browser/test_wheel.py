import sys

from tests.harness import ROOT, free_port, running, visit


def test_the_wheel_holds_the_app_and_serves_it_from_any_folder(installed, tmp_path, page):
    found = (
        path.relative_to(installed).as_posix() for path in installed.rglob("*") if path.is_file()
    )
    names = {name for name in found if ".dist-info" not in name}

    def files(*patterns):
        found = (path for pattern in patterns for path in ROOT.glob(pattern) if path.is_file())
        return {
            path.relative_to(ROOT).as_posix() for path in found if "__pycache__" not in path.parts
        }

    app = files("app.py", "pages/*", ".streamlit/config.toml")
    assert names == files("lossviz/**/*") | {f"lossviz/_app/{name}" for name in app}
    # Root may write anywhere, so instead see that nothing is written beside the code.
    before, port = set(installed.rglob("*")), free_port()
    command = [sys.executable, "-m", "lossviz", "--no-browser", f"--port={port}"]
    with running(
        command, port, cwd=tmp_path, PYTHONPATH=str(installed), PYTHONDONTWRITEBYTECODE="1"
    ) as server:
        visit(page, f"{server.url}/training")
        assert page.locator("h1").evaluate("h => getComputedStyle(h).color") == "rgb(28, 36, 48)"
    assert set(installed.rglob("*")) == before
