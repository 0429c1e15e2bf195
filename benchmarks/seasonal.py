"""Seconds to fit the seasonal model once imported, beside statsmodels' own `fit`.

uv run python -m benchmarks.seasonal
"""

from timeit import timeit

from statsmodels.tsa.statespace.structural import UnobservedComponents

from unemp.job.collect import collect
from unemp.seasonal.adjust import adjust_if_seasonal
from unemp.seasonal.model import decompose
from unemp.seasonal.opinion import second_opinion
from unemp.settings import load_settings


def main():
    history = collect(load_settings(source=["sample"]))
    raw = history.monthly["UNRATENSA"]
    skipped = history.is_excluded(raw.index)
    masked = raw.mask(skipped).to_numpy()
    jobs = {
        "decompose UNRATENSA": lambda: decompose(raw, skipped),
        "the same by statsmodels' fit": lambda: UnobservedComponents(
            masked, "local level", seasonal=12, use_exact_diffuse=True
        ).fit(disp=False),
        "the brief's second opinion": lambda: second_opinion(history),
        "find that UNRATE is adjusted": lambda: adjust_if_seasonal(history),
    }
    for name, job in jobs.items():
        print(f"{name:32}{timeit(job, number=1):7.3f} s")


if __name__ == "__main__":
    main()
