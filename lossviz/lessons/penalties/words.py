"""The page's words, presets and questions."""

from dataclasses import replace

from lossviz.lessons.lesson import Lesson, Question
from lossviz.lessons.penalties.picture import PENALTIES
from lossviz.scene import catalogue

EXPLANATION = """
    A loss is a price list for mistakes. The **residual** r is the prediction minus what happened,
    so a positive r means too high. The **penalty** is the price of that residual. The **gradient**
    is the penalty's slope: how hard that one mistake pulls on a model in training.

    Squared loss pulls harder the further it misses. Absolute loss always pulls equally hard. Huber
    loss does the first up to δ and the second beyond. Pinball loss charges the two sides
    differently. Threshold loss suits someone choosing a coat, who notices only a miss beyond w; its
    slope is zero on both sides of the jump, so gradient descent cannot train it. Log-cosh is a
    smooth Huber, expectile is squared loss with unequal sides, and Tukey's and Barron's losses let
    the pull of a huge miss fade away.

    No data can say which price list is right. **Every page assumes** that the loss states what its
    user really cares about.
"""

READING = """
    - P. J. Huber, *Robust Estimation of a Location Parameter*, 1964, introduced Huber loss.
    - P. J. Huber and E. Ronchetti, *Robust Statistics*, 2nd edition, 2009.
    - T. Gneiting and A. Raftery, *Strictly Proper Scoring Rules, Prediction, and Estimation*,
      JASA, 2007.
    - C. Bishop, *Pattern Recognition and Machine Learning*, 2006, §1.5.5 and §4.3.2.
"""

PRESETS = {
    "Huber's seam, close up": "error=-2&losses=squared,huber&delta=1&view=close",
    "Huber at four errors": "error=0.3&losses=squared,huber&delta=1&view=close",
    "Too high is the cheap side": "error=10&losses=absolute,pinball&tau=0.9",
    "Only the coat matters": "error=-3.6&losses=threshold&view=close",
    "Losses that give up": "error=-10&losses=huber,tukey,barron",
}

LESSON = Lesson(
    path="penalties",
    group="Choosing a loss",
    menu="Penalties",
    title="One degree or ten",
    lede="A loss says how much worse a large miss is than a small one.",
    scene=replace(PENALTIES, presets=PRESETS),
    questions=(
        Question(
            "A forecast misses by 10° instead of 1°. How much more does squared loss charge?",
            "error=-10&losses=squared,absolute",
            {
                "10 times as much": lambda f: f["ratios"]["squared"] == 10,
                "20 times as much": lambda f: f["ratios"]["squared"] == 20,
                "100 times as much": lambda f: f["ratios"]["squared"] == 100,
            },
            "Squaring turns a tenfold miss into {ratios[squared]:.0f} times the cost. "
            "Under absolute loss it costs {ratios[absolute]:.0f} times as much.",
        ),
        Question(
            "A forecast is 10° too high. Which loss gives gradient descent nothing to follow?",
            "error=10&losses=absolute,huber,threshold",
            {
                "Absolute": lambda f: f["pulls"]["absolute"] == 0,
                "Huber": lambda f: f["pulls"]["huber"] == 0,
                "Threshold": lambda f: f["pulls"]["threshold"] == 0,
            },
            "Threshold loss charges {costs[threshold]:g}, but its gradient is "
            "{pulls[threshold]:g}: a slightly better forecast would cost just the same.",
        ),
    ),
    explanation=EXPLANATION,
    losses=lambda settings: catalogue.by_title(settings["losses"], settings),
    reading=READING,
)
