"""The page's words and steps."""

from dataclasses import replace

from lossviz.lessons.huber.picture import HUBER
from lossviz.lessons.huber.sweep import SWEEP
from lossviz.lessons.lesson import Details, Lesson
from lossviz.scene import catalogue
from lossviz.scene.steps import Choose, Step, Topic

EXPLANATION = """
    A reading's **residual** is how far the curve misses it, and an **outlier** is a reading far
    from the rest. Here those are spikes from a faulty sensor. **Mean squared error (MSE)** charges
    a parabola for each residual, so an outlier pulls very hard. **Mean absolute error (MAE)**
    charges a V, so every point pulls equally.

    **Huber loss** is a parabola within δ and a straight line beyond, and the two meet with equal
    value and slope. So a point inside the band pulls in proportion to its miss, as under MSE, and a
    point outside pulls with δ however far away it is. Every curve here is the **exact minimum** of
    its loss. Click a card to hide or show its curve.

    **Why subtract δ/2?** At r = δ the parabola has climbed only δ²/2, but a line δ|r| from the
    origin is already at δ². [Leave the term out](?joined=0&view=close), and a gap appears.

    **MAE does about as well here**, because the spikes are huge and the noise is small: any capped
    pull ignores them. Huber [earns its keep](?data=sine) on the good points. It averages them, as
    MSE does, so on normal noise it keeps 95% of the information where MAE keeps 64%. And its pull
    fades near zero, so training can come to rest. One sample may be luck: the page *Why squared?*
    repeats the contest on thousands.

    **Where it came from.** In 1964 Peter Huber asked how to estimate a value when most readings
    have normal noise but a few could have come from anywhere. The mean trusts them all, and the
    median wastes the good ones. This loss has the smallest variance in the worst such case.

    Choose δ about the size of the noise you trust, in the units of y. No one δ suits all data:
    [multiply y by 100](?units=100&view=close), and most readings are treated as outliers. *Suggest
    δ*, under *More controls*, measures the noise and multiplies it by 1.345, which keeps 95% of
    MSE's efficiency on normal noise. A huge δ gives MSE again, and a tiny one nearly the MAE fit.

    **This assumes** that the outliers are faults and not signal, that they are a minority, that
    they are [far in y and not in x](?data=ramp&edits=12_10_2), and that the polynomial can follow
    the truth. Distances are root mean squares, and the true curve is known only because this data
    is synthetic.
"""

STEPS = (
    Step(
        "spikes=0&view=close",
        "Each loss fits a curve to 60 readings, all a little off the true temperature (the grey "
        "stripe). Next, a fault adds spikes: outliers of 120°. Whose curve will they drag most?",
        Choose(
            {
                "MSE's": lambda f: f["squared"] > max(f["absolute"], f["huber"]),
                "MAE's": lambda f: f["absolute"] > max(f["squared"], f["huber"]),
                "Huber's": lambda f: f["huber"] > max(f["squared"], f["absolute"]),
            }
        ),
        do="Raise the spike count to 4.",
        change="spikes=4",
        why="MSE's pull grows with the miss, so four outliers take its curve {squared:.1f}° from "
        "the true temperature. Huber caps each pull at δ = 1, and stays {huber:.2f}° away. "
        "MAE does as well here: step 4 tells those two apart.",
    ),
    Step(
        "",
        "Huber treats a miss of up to δ as MSE does. The outliers are about 48° too high. What "
        "will Huber's curve do as δ grows to 50?",
        Choose(
            {
                "Stay where it is": lambda f: f["huber"] < 1,
                "Join MSE's curve": lambda f: abs(f["huber"] - f["squared"]) < 1e-6,
                "Go through the outliers": lambda f: f["huber"] > 2 * f["squared"],
            }
        ),
        do="Drag δ all the way to the right.",
        change="delta=50",
        why="At δ = 50 every miss is within δ, so Huber is simply MSE. Choose δ a little larger "
        "than an ordinary miss, and well below the outliers.",
    ),
    Step(
        "",
        "Huber copes with 4 outliers among 60 readings. Will it cope with 35?",
        Choose(
            {
                "Yes: each pull is still capped": lambda f: f["huber"] < 1,
                "No: it will follow them": lambda f: f["huber"] >= 1,
            }
        ),
        do="Drag the spike count all the way to the right.",
        change="spikes=35",
        why="Capped pulls still add up. With {spikes} of {count} readings the outliers are the "
        "majority, and Huber's curve is typically {huber:.0f}° from the true one.",
    ),
    Step(
        "view=close",
        "MAE resists the spikes too, so why use Huber? Next, the good readings scatter more, "
        "which is called noise. Whose curve will stay nearest to the true one?",
        Choose(
            {
                "MSE's": lambda f: f["squared"] < min(f["absolute"], f["huber"]),
                "MAE's": lambda f: f["absolute"] < min(f["squared"], f["huber"]),
                "Huber's": lambda f: f["huber"] < min(f["squared"], f["absolute"]),
            }
        ),
        do="Raise the noise to 0.8.",
        change="noise=0.8",
        why="MAE asks only which side each reading is on. Within δ, Huber also uses how far off it "
        "is, so more of the noise cancels: {huber:.2f}° against {absolute:.2f}°. With a new "
        "set of readings, it wins about two times in three.",
    ),
    Step(
        "spikes=12",
        "Now there are 12 spikes. Suppose that they are real, and that what a miss costs you grows "
        "as its square. Whose curve is then cheaper to use?",
        Choose(
            {
                "Huber's": lambda f: f["bills"]["huber"] < f["bills"]["squared"],
                "MSE's": lambda f: f["bills"]["huber"] > f["bills"]["squared"],
            }
        ),
        do="Tick “The spikes are real”.",
        change="real=1",
        why="A miss costs {bills[squared]:.0f} on average with MSE's curve, and {bills[huber]:.0f} "
        "with Huber's. If large misses really cost you that much, keep MSE.",
    ),
)

TOPIC = Topic(
    "Huber loss",
    "What do a few outliers do to a fitted curve?",
    7,
    STEPS,
    "Choose Huber loss when there may be a few faults. Like MAE, it resists them. Like MSE, it "
    "averages the good points, so on noisy data its curve is usually closer than MAE's. Set δ a "
    "little above an ordinary miss, in the units of your data.",
    EXPLANATION,
    is_essential=True,
)

LESSON = Lesson(
    path="",
    title=TOPIC.title,
    lede="Explore loss functions. Drag δ, and see how hard outliers pull on a fit.",
    scene=replace(HUBER, topics=(TOPIC,)),
    details=(Details("Every δ, and the spikes' residuals", SWEEP),),
    losses=lambda settings: catalogue.by_title(catalogue.CLASSIC, settings),
)
