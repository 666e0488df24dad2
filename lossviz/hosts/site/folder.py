"""Writes the site, and touches no file that it did not write itself."""

from contextlib import suppress
from pathlib import Path

from lossviz.hosts.site.packages import Files

MANIFEST = ".lossviz-site"  # Lists the files that the last build wrote.


def check(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, and not a folder")
    if folder.exists() and any(folder.iterdir()) and not (folder / MANIFEST).is_file():
        raise ValueError(f"{folder} holds other files. Name a new folder, or an empty one")


def write(folder: Path, files: Files) -> None:
    check(folder)
    manifest, inside = folder / MANIFEST, folder.resolve()
    ours = set(manifest.read_text("utf-8").splitlines()) if manifest.is_file() else set()
    for name in sorted({*files, *ours}):
        is_within = (folder / name).resolve().is_relative_to(inside)
        if not is_within or (name not in ours and (folder / name).exists()):
            raise ValueError(f"{folder / name} was not written by lossviz. Move it away first")
    folder.mkdir(parents=True, exist_ok=True)
    manifest.write_text("\n".join(sorted({*files, *ours})), "utf-8")  # In case this is cut short.
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    for name in ours - files.keys():
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):  # A folder that still holds something stays.
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
    manifest.write_text("\n".join(sorted(files)), "utf-8")
