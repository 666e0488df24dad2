"""Links in teachers' slides must open the same picture in every release: see docs/links.md.

Add to these tables, but change no row.
"""

import json
import re
from urllib.parse import parse_qsl

import pytest

from lossviz.lessons.your_data.controls import fitted
from lossviz.scene.point_marks import mean_loss
from lossviz.scene.text import number
from tests.harness import ROOT
from tests.lessons import PAGES, frame_at

# A link leaves out whatever is at its default, so the defaults are part of the format.
MEANINGS = {
    "/": (
        "data=thermostat&delta=1&spikes=4&size=120&noise=0.3&view=auto&units=1&real=0"
        "&seed=7&pulls=0"
    ),
    "/?data=sine": (
        "delta=0.3&spikes=3&size=2.5&noise=0.15&view=auto&units=1&real=0&seed=0&pulls=0"
    ),
    "/?data=ramp&edits=12_10_2~3__5~4": (
        "delta=0.5&spikes=0&size=6&noise=0.3&view=auto&units=1&real=0&seed=0&pulls=0"
    ),
    "/?delta=1.234&spikes=8&units=100&real=1&view=full&pulls=1": (
        "data=thermostat&size=120&noise=0.3&seed=7"
    ),
    "/?data=trend": "delta=5&spikes=4&size=12&noise=0.35&view=auto&seed=0",
    "/penalties": (
        "error=-10&losses=squared,absolute,huber,pinball,threshold&delta=2&tau=0.75"
        "&width=3&c=5&alpha=0&view=wide"
    ),
    "/penalties?losses=logcosh,expectile,tukey,barron&alpha=-inf&view=close": (
        "error=-10&delta=2&tau=0.75&width=3&c=5"
    ),
    "/best-guess": (
        "data=readings&view=wide&guess=72&loss=squared&delta=1&tau=0.75&width=3&c=5&alpha=0"
    ),
    "/best-guess?data=skewed&loss=pinball": (
        "guess=50&skew=0.8&delta=1&tau=0.75&width=3&c=5&alpha=0"
    ),
    "/training": ("lr=0.05&delta=1&spikes=4&epoch=4000&seed=7"),
    "/quantiles": ("data=houses&by=tau&tau=0.75&degree=1&count=120&seed=0&fan=0&pulls=0"),
    "/quantiles?data=forecast&by=costs&fan=1": ("low=1&high=4&degree=2&count=120&seed=0&pulls=0"),
    "/quantiles?data=engel": ("by=tau&tau=0.75&degree=1&fan=0&pulls=0"),
    "/classification": ("part=scores&report=0.05&truth=0.7"),
    "/classification?part=race": ("start=1&lr=0.5&step=400"),
    "/classification?part=margins": (
        "losses=zero-one,hinge,logistic,exponential,squared&gamma=2&crosses=30&x=-4&y=3.5"
    ),
    "/softmax": "logits=2_1_0&label=1&smoothing=0&twice=0&shift=0&step=0",
    "/rare-class": "ratio=5&rule=threshold&data=everyone",
    "/rare-class?data=sample": "count=1000&seed=0",
    "/noise": "noise=contaminated&share=10&loss=squared&delta=1.345&c=3&seed=0",
    "/landscape": (
        "loss=huber&delta=1&c=2&centre=1&optimiser=plain&lr=0.2&solid=0&slope=3&height=1&step=0"
    ),
    "/your-loss": (
        "by=formula&formula=|r|^k&k=1.5&pulls=-4_-3_-2_-1_-0.3_0.3_1_2_3_4&beside=squared&lr=0.5"
    ),
    "/your-data?data=linked&points=1_2~2_5~3_4": "xname=x&yname=y&cost=size&ratio=3&optimum=1",
    "/your-data": (
        "data=thermostat&losses=squared,huber,pinball&delta=0.41&tau=0.75&width=3&c=1.4"
        "&alpha=0&degree=3&judge=huber&view=auto&line=0&pulls=0"
    ),
    "/your-data?data=leverage&line=1&edits=-1_0_2": (
        "losses=squared,huber,pinball&delta=0.34&tau=0.75&width=3&c=1.2&alpha=0&degree=1"
        "&judge=huber&view=auto&pulls=0"
    ),
    "/your-data?data=engel": (
        "losses=squared,huber,pinball&delta=100&tau=0.75&width=3&c=360&alpha=0&degree=1"
        "&judge=huber&view=auto&line=0&pulls=0"
    ),
}


@pytest.mark.parametrize("link", MEANINGS)
def test_a_link_keeps_its_meaning(link):
    path, _, query = link.partition("?")
    scene = PAGES[path].scene
    settings = scene.read(dict(parse_qsl(query)), strict=True)
    written = {each.key: each.write(settings[each.key]) for each in scene.all_controls(settings)}
    assert written.items() >= dict(parse_qsl(query + "&" + MEANINGS[link])).items()
    assert scene.read(dict(parse_qsl(scene.link(settings)))) == settings


# What the cards of the first release showed at each link: label, value and note.
CARDS = json.loads((ROOT / "tests/format_1_cards.json").read_text("utf-8"))
RENAMED = {"Squared loss": "MSE", "Squared": "MSE", "Absolute": "MAE", "Pinball": "Quantile"}
RENAMED |= {"Clipped": "Beyond δ", "Brier score": "MSE"}
# That release took one end of the median's flat stretch. test_flat_minima.py checks the middle.
CARDS["/quantiles?degree=0"].remove("Median | 350.7 | average bill")


def assert_same_numbers(link, cards):
    """`cards` maps each label to the rest of its text. The wording may change."""

    def numbers(text):
        return set(re.findall(r"−?\d[\d,]*(?:\.\d+)?(?:e−?\+?\d+)?", text))

    if link.startswith("/your-data"):  # Its cards now give a cost, but the fits must be the same.
        settings = PAGES["/your-data"].scene.read(dict(parse_qsl(link.partition("?")[2])))
        points, fits = fitted(settings)
        judge = fits[settings["judge"]].loss
        scores = {fit.loss.title: number(mean_loss(points, fit, judge)) for fit in fits.values()}
        cards = cards | scores
    for card in CARDS[link]:
        label, _, text = card.partition(" | ")
        (now,) = (cards[each] for each in labels_now(label) if each in cards)
        assert numbers(text) <= numbers(now), (link, card, now)


def labels_now(label):
    """What a card of the first release may be called today."""
    for old, new in RENAMED.items():
        label = label.replace(old, new)
    return {label, f"{label} fit", f"Best under {label}", f"{label} (MSE)", f"{label} (MAE)"}


@pytest.mark.parametrize("link", CARDS)
def test_a_link_keeps_its_numbers(link):
    cards = {each.label: f"{each.value} {each.note}" for each in frame_at(link).readouts}
    assert_same_numbers(link, cards)


@pytest.mark.parametrize(
    ("link", "values"),
    [
        ("/noise", "0.185 0.182 0.16"),
        ("/noise?noise=laplace", "0.195 0.154 0.166"),
        ("/noise?noise=heavy", "0.242 0.192 0.176"),
        ("/landscape", "2.41 0.702 0.703"),
        ("/classification?part=margins", "turns 0° turns 6° turns 14° turns 28° turns 15°"),
    ],
)
def test_later_pages_keep_their_samples(link, values):
    assert " ".join(card.value for card in frame_at(link).readouts) == values


# A bare address may open on a simpler view. The changelog then gives the link of the old one.
OLD_DEFAULTS = {
    "/penalties": "/penalties?error=-10",
    "/training": "/training?rescale=0",
    "/classification": "/classification?part=scores",
}


def test_the_changelog_links_to_every_view_that_a_bare_address_no_longer_opens():
    assert OLD_DEFAULTS.keys() == {path for path, page in PAGES.items() if page.scene.opening}
    for bare, address in OLD_DEFAULTS.items():
        assert frame_at(address).sentence == frame_at(bare).sentence
        assert f"`{address}`" in (ROOT / "CHANGELOG.md").read_text("utf-8")
