"""The page's words, presets and questions."""

from dataclasses import replace

from lossviz.lessons.landscape.picture import LANDSCAPE
from lossviz.lessons.lesson import Lesson, Question
from lossviz.scene import catalogue
from lossviz.training.loop import gradient_descent

RESTLESS = "loss=absolute&lr=0.6"
VALLEY = "loss=squared&centre=0&lr=0.05&slope=2&height=1"
BASIN = "loss=tukey&lr=0.5&slope=-2.5&height=0.5"

EXPLANATION = """
    A line is two numbers, so each line is one place on the map, and its mean loss is the height
    there. Contours join lines that are equally good. **Training is walking downhill.** Press
    anywhere on the map to start from there, drag the line by its rings, or drag a point and watch
    the ground move.

    **Squared loss makes a bowl.** It flattens towards the bottom, so the steps shrink by
    themselves. **Absolute loss makes flat facets**, with a crease for each point. The slope never
    shrinks, so a fixed step never rests. **Huber** rounds the creases. **Tukey** has plateaus, and
    can have several basins, so where you start decides where you end.

    When x is far from zero, a change of slope can be undone by a change of intercept, and the bowl
    becomes a narrow valley. Its steep walls limit the rate, and its flat floor then takes thousands
    of steps. That is why the runs on the Training page are unfinished until x is rescaled.

    **Mini-batches** find the slope from three points at a time, so they are cheap but noisy.
    **Momentum** keeps 90% of its last step, and so gathers speed along a valley. **Adam** also
    divides each weight's step by its usual size.

    Huber caps each point's pull *before* averaging, which moves the bottom. Clipping the averaged
    gradient would only shorten the steps, and leave the bottom where squared loss put it.
"""

PRESETS = {
    "Absolute loss never rests": RESTLESS,
    "A narrow valley": VALLEY,
    "Centring cures it": VALLEY.replace("&centre=0", ""),
    "So does momentum": f"{VALLEY}&optimiser=momentum",
    "Too large a rate": "loss=squared&lr=2.2&slope=0&height=-0.5",
    "A second basin": BASIN,
}

LESSON = Lesson(
    path="landscape",
    group="Learning from it",
    menu="The shape of the loss",
    title="The shape of the loss",
    lede="Every line is one place on a map, and training walks downhill.",
    scene=replace(LANDSCAPE, presets=PRESETS),
    questions=(
        Question(
            "Descent on absolute loss gets to the bottom, at a fixed rate. What happens next?",
            RESTLESS,
            {
                "It comes to rest": lambda f: f["ending"] == "converged",
                "It keeps stepping across it": lambda f: f["ending"] == "oscillating",
                "It diverges": lambda f: f["ending"] == "diverged",
            },
            "The bottom is a corner, as steep there as anywhere, so the steps never shrink. The "
            "line keeps moving by {wobble:.2f}.",
        ),
        Question(
            "A run crawls along a narrow valley at rate 0.05. What does four times the rate do?",
            VALLEY.replace("lr=0.05", "lr=0.2"),
            {
                "It arrives sooner": lambda f: f["ending"] == "converged",
                "It diverges": lambda f: f["ending"] == "diverged",
            },
            "The steep walls set the limit, however flat the floor is. Centre x instead.",
        ),
        Question(
            "Descent on Tukey's loss has come to rest. Must it have found the best line?",
            BASIN,
            {
                "Yes": lambda f: f["ending"] == "converged",
                "No": lambda f: f["ending"] == "stranded",
            },
            "It rests at {last:.2f}, in another basin. The best line found has {best:.2f}.",
        ),
    ),
    explanation=EXPLANATION,
    source=lambda _: (gradient_descent,),
    losses=lambda settings: catalogue.by_title([settings["loss"]], settings),
)
