"""Prior and posterior predictive checks."""

from functools import partial
from typing import Any

import jax
import numpy as np
from jax import Array
from jaxtyping import Float

from unemp.brief.prose import formats as say
from unemp.brief.prose.document import Table
from unemp.brief.sections.long_range import YEARS
from unemp.brief.views.canvas import PALE_BLUE
from unemp.models import reversion
from unemp.models.catalogue import Priors
from unemp.models.runtime import random_key
from unemp.report import plots
from unemp.report.chapter import Chapter, Chart, Numbers, rate_span, span, table
from unemp.report.pointwise import KEPT
from unemp.report.study import Fit, Study, interval

FEATURES = {"spread": "Spread", "skew": "Skew", "momentum": "Momentum", "rise": "Top rise"}
FEWEST_CHANGES = 10  # for a skew or an autocorrelation worth comparing
MISSED_BEYOND = 0.025  # in either tail
REPLICAS = 1000


def prior_chapter(study: Study) -> Chapter:
    numbers, charts = {}, []
    for fit in study.fits:
        priors, _ = reversion.prepare(fit.history, fit.name, fit.frequency)
        draws = {name: np.asarray(x) for name, x in _sample(priors, study.seed, KEPT).items()}
        unfitted = fit.with_draws(draws)
        negative = unfitted.share_negative
        numbers[fit.key] = interval(unfitted.ahead.future[:, -1]) | {"share_negative": negative}
        if fit.name == "tanh":
            charts.append(_prior_chart(fit, unfitted, numbers[fit.key]))
    rows = (
        [
            fit.label,
            rate_span(numbers[fit.key]),
            fit.say_negative(numbers[fit.key]["share_negative"]),
        ]
        for fit in study.fits
    )
    tighter = [
        fit.phrase
        for fit in study.fits
        if _width(numbers[fit.key]) < _width(interval(fit.ahead.future[:, -1]))
    ]
    finding = study.fits and (
        f"For {len(study.fits) - len(tighter)} of {len(study.fits)} fits, the priors alone give a "
        f"wider {YEARS}-year fan than the posterior does."
    )
    return Chapter(
        "prior_checks",
        "What the priors allow",
        finding or "",
        [
            "These paths start at the latest rate, with parameters drawn from the priors alone. "
            "The same priors serve monthly and annual steps.",
            "Where the priors' fan is the narrower, the data showed larger shocks or a weaker pull "
            f"than the priors expected. That is so for {say.listed(tighter)}."
            if tighter
            else "",
        ],
        [*charts, table(f"{YEARS} years on, by the priors", ["", "90%", "Ever below 0"], rows)],
        numbers,
    )


@partial(jax.jit, static_argnums=2)
def _sample(priors: Priors, seed: int, count: int) -> dict[str, Array]:
    # Folded in, so that the parameters share no randomness with the paths' shocks.
    keys = jax.random.split(jax.random.fold_in(random_key(seed), 1), len(priors))
    return {name: priors[name]().sample(k, (count,)) for name, k in zip(priors, keys, strict=True)}


def _width(found: Numbers) -> float:
    return float(found["q95"] - found["q05"])


def _prior_chart(fit: Fit, unfitted: Fit, found: Numbers) -> Chart:
    axes = plots.fans(fit.history.rate, fit.ahead, unfitted.ahead, ("Posterior", "Prior"))
    caption = (
        f"After {YEARS} years the prior's 90% band is {span(found)}%, and the posterior's is "
        f"{span(interval(fit.ahead.future[:, -1]))}%."
    )
    return Chart(f"Prior and posterior fans: {fit.label}", caption, plots.finish(axes))


def posterior_chapter(study: Study) -> Chapter:
    fits = [fit for fit in study.fits if _consecutive(fit).sum() >= FEWEST_CHANGES]
    numbers = {fit.key: _compare(fit) for fit in fits}
    groups = {fit.frequency: [x for x in fits if x.frequency is fit.frequency] for fit in fits}
    shown = [fit for fit in fits if fit.name == "logit"]
    return Chapter(
        "posterior_checks",
        "What the models miss",
        " ".join(_verdict(group, numbers) for group in groups.values()),
        [
            "Each fitted model rewrites history 1,000 times, from the same start and over "
            "the same months. Spread is the standard deviation of the rate. Skew is that of its "
            "changes: positive if it rises in jumps and falls slowly. Momentum is the "
            "correlation of one change with the next, and top rise the largest in one step."
        ],
        [
            *(_replica_chart(fit, numbers[fit.key]) for fit in shown),
            *(_table(group, numbers) for group in groups.values()),
        ],
        numbers,
        [
            "* The data's value lies outside the middle 95% of that model's histories. Fits to "
            f"{FEWEST_CHANGES} changes or fewer are not checked."
        ],
    )


def features(
    start: Float[np.ndarray, "*draw step"], end: Float[np.ndarray, "*draw step"], joined: np.ndarray
) -> dict[str, np.ndarray]:
    """`joined` marks the steps that the next one follows without a gap."""
    change = end - start
    centred = change - change.mean(axis=-1, keepdims=True)
    squares = centred * centred
    variance = np.maximum(squares.mean(axis=-1), 1e-12)
    return {
        "spread": end.std(axis=-1),
        "skew": (squares * centred).mean(axis=-1) / variance**1.5,
        "momentum": (centred[..., :-1] * centred[..., 1:])[..., joined].mean(axis=-1) / variance,
        "rise": change.max(axis=-1),
    }


def _columns(fit: Fit) -> np.ndarray:
    """Where each fitted step ends among the replicas' months."""
    return fit.replicas.months.get_indexer(fit.steps.index)


def _consecutive(fit: Fit) -> np.ndarray:
    return np.asarray(np.diff(_columns(fit)) == 1)


def _compare(fit: Fit) -> Numbers:
    start, end = fit.steps.to_numpy().T
    paths = np.insert(fit.replicas.future[:REPLICAS].astype(float), 0, start[0], axis=1)
    if np.allclose(end, end.round(1)):  # rounding adds noise to changes, so it must be copied
        paths = paths.round(1)
    columns, joined = _columns(fit), _consecutive(fit)
    seen = features(start, end, joined)
    return {
        name: interval(values) | {"data": float(seen[name]), "p": _rank(seen[name], values)}
        for name, values in features(paths[:, columns], paths[:, columns + 1], joined).items()
    }


def _rank(seen: np.ndarray, replicated: np.ndarray) -> float:
    """The share of replicas above the data. A tie counts for half."""
    return float(np.mean(np.sign(np.round(replicated - seen, 9)) + 1) / 2)


def _missed(found: Numbers) -> bool:
    return not MISSED_BEYOND <= found["p"] <= 1 - MISSED_BEYOND


def _verdict(fits: list[Fit], numbers: Numbers) -> str:
    missed = [
        label.lower()
        for name, label in FEATURES.items()
        if all(_missed(numbers[fit.key][name]) for fit in fits)
    ]
    if missed:
        return f"Every {fits[0].frequency} model misses the data's {say.listed(missed)}."
    passed = [fit.name for fit in fits if not any(map(_missed, numbers[fit.key].values()))]
    if not passed:
        return f"No {fits[0].frequency} model passes every check."
    verb = "passes" if len(passed) == 1 else "pass"
    return f"Of the {fits[0].frequency} models, {say.listed(passed)} {verb} every check."


def _table(fits: list[Fit], numbers: Numbers) -> Table:
    def cell(found: Numbers) -> str:
        return "* " * _missed(found) + say.number(found["q50"])

    rows = [["Data", *(say.number(numbers[fits[0].key][name]["data"]) for name in FEATURES)]]
    rows += [[fit.name, *(cell(numbers[fit.key][name]) for name in FEATURES)] for fit in fits]
    caption = f"The data against each model's median history, {fits[0].frequency}"
    return table(caption, ["", *FEATURES.values()], rows)


def _replica_chart(fit: Fit, found: Numbers) -> Chart:
    count = _columns(fit)[-1] + 1
    when, (low, _, high) = plots.fan_lines(fit.replicas)
    axes = plots.over_time()
    within = slice(count + 1)
    axes.fill_between(
        when[within], low[within], high[within], color=PALE_BLUE, linewidth=0, label="90% band"
    )
    one = fit.replicas.future[0, :count]
    thinner: dict[str, Any] = plots.DASHED | {"linewidth": 0.9}
    axes.plot(when[1 : count + 1], one, label="One history", **thinner)
    plots.draw_rate(axes, fit.history.rate)
    axes.margins(x=0)
    skew = found["skew"]
    caption = (
        f"Compare the shapes of rises and falls, not their dates. The data's changes have a skew "
        f"of {say.number(skew['data'])}, and nine in ten of the model's histories have "
        f"{span(skew, 2)}."
    )
    return Chart(f"History rewritten: {fit.label}", caption, plots.finish(axes))
