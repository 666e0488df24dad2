"""Records the README's drag from the real app: python -m docs.record"""

import io

import numpy as np
from PIL import Image

from tests.harness import LAPTOP, ROOT, arrive, chromium, serving, track

with serving() as server, chromium() as browser:
    arrive(page := browser.new_page(viewport=LAPTOP), server.url)
    left, right, y, thumb = track(page, "delta")
    page.mouse.move(thumb, y)
    page.mouse.down()
    pictures = []
    for x in np.interp(range(72), [0, 22, 58, 72], [thumb, right, left, thumb]):
        page.mouse.move(x, y)
        page.wait_for_timeout(150)
        pictures.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))

palette = pictures[0].quantize(128, Image.Quantize.FASTOCTREE)
first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
first.save(ROOT / "docs/drag.gif", save_all=True, append_images=rest, duration=70, loop=0)
