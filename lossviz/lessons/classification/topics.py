"""The page's four lessons: their words and their steps."""

from lossviz.scene.steps import Choose, Estimate, Step, Topic

HOW_MUCH = Choose(
    {
        "Nearly nothing": lambda f: f["entropy_penalty"] < 0.01,
        "About 1": lambda f: 0.01 <= f["entropy_penalty"] < 2,
        "Far more than 1": lambda f: f["entropy_penalty"] >= 2,
    }
)
WHICH_LEARN = Choose(
    {
        "Only cross-entropy's": lambda f: f["entropy"] > 0.8 >= f["squared"],
        "Both": lambda f: min(f["entropy"], f["squared"]) > 0.8,
    }
)

MISTAKE = Topic(
    "Cross-entropy",
    "What should it cost to be sure, and wrong?",
    5,
    (
        Step(
            "part=mistake&report=0.5",
            "A classifier sorts things into kinds: this one says how likely an email is to be "
            "spam. For a real spam it said 0.5, and a loss named cross-entropy charged 0.69. "
            "What if it had said 0.9999?",
            HOW_MUCH,
            do="Drag the probability that it gave to “spam” all the way to the right.",
            change="report=0.9999",
            why="Being sure and right is almost free: {entropy_penalty:.4f}. Training nudges a "
            "classifier to lower its penalty, so it raises the probability of what happened.",
            is_hidden=True,
        ),
        Step(
            "part=mistake&report=0.5",
            "Now the filter is wrong, and gives this spam a low probability. Cross-entropy charges "
            "2.3 for 0.1, and 4.6 for 0.01. What does it charge for 0.0001?",
            Estimate(lambda f: f["entropy_penalty"], within=0.3),
            do="Drag the probability all the way to the left.",
            change="report=0.0001",
            why="Each tenfold drop in the probability adds 2.3, without limit. MSE, which counts "
            "spam as 1, could never charge more than (1 − 0)² = 1. On a calculator, cross-entropy "
            "is −ln of the probability.",
            is_hidden=True,
        ),
        Step(
            "part=mistake&report=0.001",
            "The filter gave this spam 0.001. Training moves it a little, to 0.01, which is "
            "still badly wrong. Which penalty falls by more than 10%?",
            Choose(
                {
                    "Only cross-entropy": lambda f: (
                        f["entropy_penalty"] < 6 and f["squared_penalty"] > 0.9
                    ),
                    "Only MSE": lambda f: f["entropy_penalty"] >= 6 and f["squared_penalty"] <= 0.9,
                    "Both": lambda f: f["entropy_penalty"] < 6 and f["squared_penalty"] <= 0.9,
                }
            ),
            do="Nudge the probability up to 0.01.",
            change="report=0.01",
            why="Cross-entropy falls from 6.9 to {entropy_penalty:.1f}, and MSE only from 1 to "
            "{squared_penalty:.2f}. So MSE hardly rewards the first steps out of a confident "
            "mistake, and training on it gets stuck.",
            is_hidden=True,
        ),
    ),
    "Choose cross-entropy when the outcome is a class: a kind of thing, such as spam or not. It "
    "makes confident mistakes very costly, and rewards every step out of them.",
    """
    A **classifier** says which class something belongs to, by giving each a probability.
    **Cross-entropy**, or log loss, charges −log of the probability given to what happened, without
    limit. MSE on a probability, (p − y)² with y either 0 or 1, is called the **Brier score**. It
    never exceeds 1. On this page it is not halved, except in the Gradient plot.

    The model does not move p directly. It moves a raw score, the **logit**, log(p / (1 − p)).
    There, cross-entropy's gradient is p − y. That of ½(p − y)² is (p − y) p (1 − p), which vanishes
    when the model is confidently wrong. The plot shows each gradient's size. It is the
    slope against the logit, and so not that of the Penalty plot.
    """,
    is_essential=True,
    part="mistake",
)

SCORES = Topic(
    "Honest probabilities",
    "Does it pay a classifier to exaggerate?",
    5,
    (
        Step(
            "part=scores&report=0.99",
            "It rains on 7 in 10 days like today. Which forecast of rain has the least "
            "cross-entropy, on average over many such days?",
            Estimate(lambda f: f["entropy_best"], within=0),
            do="Drag the reported chance down, until the cross-entropy is at its lowest.",
            change="report=0.7",
            why="The truth is cheapest. What it still costs, {entropy:.2f}, is called the entropy. "
            "What any other report adds is the KL divergence.",
            is_hidden=True,
        ),
        Step(
            "part=scores&report=0.99",
            "Does MSE also reward the honest report of 0.7, or is it invalid for probabilities?",
            Choose(
                {
                    "It is least at 0.5": lambda f: f["squared_best"] == 0.5,
                    "It is least at 0.7": lambda f: f["squared_best"] == 0.7,
                    "It is least near 1": lambda f: f["squared_best"] > 0.99,
                }
            ),
            do="Drag the reported chance down to 0.7.",
            change="report=0.7",
            why="MSE too is least at the truth. Such a loss is called proper. Its trouble is slow "
            "training, and not a wrong target.",
            is_hidden=True,
        ),
        Step(
            "part=scores&report=0.7",
            "Accuracy asks only whether you favoured the right class. The report of 0.7 is right "
            "on 70% of days. On what share is a report of 0.99 right?",
            Estimate(lambda f: 100 * f["accuracy"], within=0, unit="%"),
            do="Drag the reported chance up to 0.99.",
            change="report=0.99",
            why="Accuracy cannot tell the honest report from the boast, and has no slope to train "
            "on. Cross-entropy rises from {entropy:.2f} to {entropy_expected:.2f}.",
        ),
    ),
    "Cross-entropy and MSE both reward the true probability. Accuracy does not care how sure you "
    "were, so a classifier is not trained on it.",
    """
    Cross-entropy and MSE, which is here called the Brier score, are both **strictly proper**: on
    average, only the true probability q scores best. The expected cross-entropy is the **entropy**,
    which no forecast can remove, plus the **KL divergence** from the truth to your report.

    Accuracy is not strictly proper: it ignores everything but which side of ½ you are on. A report
    of exactly ½ counts as half right.
    """,
    part="scores",
)

RACE = Topic(
    "A race to learn",
    "Why are classifiers not trained on MSE?",
    4,
    (
        Step(
            "part=race&start=0&step=0",
            "Two classifiers learn to tell dots from crosses, one on each loss. Both start with no "
            "opinion. Which are over 80% right after 400 steps?",
            WHICH_LEARN,
            do="Drag the steps taken to 400.",
            change="step=400",
            why="From a neutral start there is little between them: {entropy:.1%} and "
            "{squared:.1%}.",
        ),
        Step(
            "part=race&step=0",
            "Now both start sure of the wrong answer. Which are over 80% right after 400 steps?",
            WHICH_LEARN,
            do="Drag the steps taken to 400.",
            change="step=400",
            why="MSE hardly pulls on a confident mistake, so its model is still {squared:.1%} "
            "right, and cross-entropy's is {entropy:.1%}.",
        ),
        Step(
            "part=race",
            "MSE's model is stuck after 400 steps. What if it gets 5,000?",
            Choose(
                {
                    "It stays worse than a coin": lambda f: f["squared"] < 0.5,
                    "It escapes": lambda f: f["squared"] >= 0.5,
                }
            ),
            do="Drag the steps taken all the way to the right.",
            change="step=5000",
            why="Its gradient is tiny but not zero. It reaches {squared:.1%}: slow, not hopeless.",
        ),
    ),
    "Both losses want the right answer, but only cross-entropy gets out of a confident mistake "
    "quickly.",
    """
    A proper loss says where the minimum is, not that training will get there. MSE's gradient
    vanishes when the model is confidently wrong. A bad start, one oversized step or a shift in the
    data can all put it there.

    **The race assumes** a straight boundary, so neither model can separate the two moons fully, and
    scores both on their training points. The shading deepens where the model is 60%, 75% and 90%
    sure. A report of exactly ½ counts as half right.
    """,
    part="race",
)

FAR_STRAY = "part=margins&x=-8&y=6"
MARGINS = Topic(
    "Margins",
    "What does one wrong label do to a classifier?",
    6,
    (
        Step(
            f"{FAR_STRAY}&losses=hinge,logistic,exponential",
            "Each loss draws a boundary between dots and crosses. One cross, far on the wrong "
            "side, is mislabelled. Whose boundary does it turn most?",
            Choose(
                {
                    "Hinge": lambda f: max(f["turns"], key=f["turns"].get) == "hinge",
                    "Logistic": lambda f: max(f["turns"], key=f["turns"].get) == "logistic",
                    "Exponential": lambda f: max(f["turns"], key=f["turns"].get) == "exponential",
                }
            ),
            why="Exponential loss pulls without limit, as MSE does on an outlier. Its boundary "
            "turns by {turns[exponential]:.0f}°, and hinge loss's by {turns[hinge]:.0f}°.",
            is_hidden=True,
        ),
        Step(
            "part=margins&losses=logistic",
            "Logistic loss, which is cross-entropy, finds nearly all of these 30 crosses. Make "
            "crosses rare: only 3 of the 60 points. Will it find all 3?",
            Choose(
                {
                    "Yes": lambda f: f["found"]["logistic"] == 3,
                    "No": lambda f: f["found"]["logistic"] < 3,
                }
            ),
            do="Drag the number of crosses down to 3.",
            change="crosses=3",
            why="It finds {found[logistic]}. The many dots outweigh the few crosses, so the "
            "boundary moves towards the rare class.",
        ),
        Step(
            "part=margins&losses=logistic,focal&crosses=8&x=1.5&y=0&gamma=0",
            "Focal loss plays down the easy points, by an amount γ. Where the true probability is "
            "0.9, what does a model trained with γ = 2 report?",
            Choose(
                {
                    "Less than 0.9": lambda f: f["report"] < 0.89,
                    "0.9": lambda f: abs(f["report"] - 0.9) <= 0.01,
                    "More than 0.9": lambda f: f["report"] > 0.91,
                }
            ),
            do="Raise γ to 2.",
            change="gamma=2",
            why="It reports {report:.2f}. Focal loss is not proper, so its outputs are not "
            "probabilities.",
        ),
    ),
    "A classifier's loss is a price list too. A capped pull resists wrong labels, and a loss that "
    "favours hard points gives up honest probabilities.",
    """
    Label the classes ±1. A point's **margin** is its label times the model's score: positive on the
    right side, and large when sure. **0–1** loss counts mistakes, and has no slope to follow. The
    others stand in for it. **Hinge**, the loss of support vector machines, wants only the right
    side, and gives no probability. **Logistic** loss is cross-entropy. The pull of both is capped.
    That of **exponential** loss, which boosting uses, has no limit, so one wrong label can swing
    it. **Squared** loss even punishes being too right.

    When one class is rare, every loss is tempted to give it up. **Focal** loss plays down the easy
    points, but it is *not proper*: its best report is nearer to ½ than the truth is. Each boundary
    but that of 0–1 loss has a small penalty on its weights, 0.01 × ½|w|². Without one, classes that
    lie apart would have no minimum.
    """,
    part="margins",
)

TOPICS = (MISTAKE, SCORES, RACE, MARGINS)
