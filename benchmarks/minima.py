"""How often a non-convex fit is within 1% of 2,000 random starts: python -m benchmarks.minima"""

import numpy as np
from threadpoolctl import threadpool_limits

from tests.test_non_convex import trial

CASES = {
    "Tukey and Barron; 20 to 200 points, 10% to 50% bad, degree 1 to 6": (1, {}),
    "Tukey; 60 points, half bad, degree 5": (5, {"count": 60, "share": 0.5, "degree": 5}),
}

if __name__ == "__main__":
    print("| 1,000 seeded trials of | Within 1% | Worst |\n|---|---|---|")
    for words, (stride, options) in CASES.items():
        with threadpool_limits(1):
            ratios = np.array([trial(10_000 + stride * i, **options)[1] for i in range(1000)])
        print(f"| {words} | {np.mean(ratios <= 1.01):.1%} | {ratios.max() - 1:+.1%} |", flush=True)
