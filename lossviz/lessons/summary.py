"""Which loss to use, and what each library calls it."""

from typing import NamedTuple


class Advice(NamedTuple):
    loss: str
    estimates: str
    suits: str
    fails: str
    pytorch: str  # Each is one expression, or several on lines of their own.
    keras: str
    scikit_learn: str


ADVICE = (
    Advice(
        "MSE (mean squared error)",
        "The mean.",
        "You need averages or totals, or one large miss really is far worse than many small ones.",
        "One outlier can drag the fit anywhere.",
        "nn.MSELoss()",
        "losses.MeanSquaredError()",
        "LinearRegression()",
    ),
    Advice(
        "MAE (mean absolute error)",
        "The median.",
        "You need a typical value, there are outliers, or cost grows in step with the miss.",
        "It gets totals wrong on skewed data, and is less exact than MSE on clean data.",
        "nn.L1Loss()",
        "losses.MeanAbsoluteError()",
        "QuantileRegressor(quantile=0.5, alpha=0)",
    ),
    Advice(
        "Huber loss",
        "A centre like the mean, in which no point pulls harder than δ.",
        "There may be a few faults. If there are none, it is more exact than MAE.",
        "δ must suit the data's units. Outliers still win if they are many, or if one lies far off "
        "sideways, as the lesson Your data shows.",
        "nn.HuberLoss(delta=δ)",
        "losses.Huber(delta=δ)",
        'SGDRegressor(loss="huber", epsilon=δ, penalty=None)',
    ),
    Advice(
        "Quantile loss (pinball loss)",
        "The value that a share τ of outcomes fall below.",
        "Too low and too high have different costs, or you need a range (fit τ = 0.05 and 0.95).",
        "A τ near 0 or 1 needs much data, since few points lie beyond its curve.",
        "torch.maximum(τ * e, (τ - 1) * e).mean()",
        "ops.mean(ops.maximum(τ * e, (τ - 1) * e))",
        "QuantileRegressor(quantile=τ, alpha=0)",
    ),
    Advice(
        "Cross-entropy (log loss)",
        "The probability of each class.",
        "The outcome is a class, such as spam or not spam.",
        "A confident mistake costs without limit, so wrongly labelled examples weigh heavily.",
        "nn.BCEWithLogitsLoss()\nnn.CrossEntropyLoss()",
        "losses.BinaryCrossentropy(from_logits=True)\n"
        "losses.SparseCategoricalCrossentropy(from_logits=True)",
        "LogisticRegression()",
    ),
)

NOTES = (
    "PyTorch and Keras have no quantile loss of their own. In its formula, e is the outcome minus "
    "the prediction.",
    "For cross-entropy, the first line is for two classes and the second for more. Both take the "
    "model's raw scores (logits), so do not apply a sigmoid or a softmax first.",
    "In fitting curves, lossviz draws MSE's penalty as ½r², and the libraries use r². The best "
    "fit is the same.",
    "scikit-learn's LogisticRegression also penalises large weights, unless its alpha is 0.",
)
