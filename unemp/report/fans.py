"""Fifteen-year fans: plug-in against full posterior, and logit against plain."""

import numpy as np

from unemp.brief.prose import formats as say
from unemp.brief.sections.long_range import YEARS
from unemp.report import plots
from unemp.report.chapter import STEP, Chapter, Chart, Numbers, rate_span, table
from unemp.report.study import Fit, Study, interval


def plug_in_chapter(study: Study) -> Chapter:
    numbers, charts, finding = {}, [], ""
    for fit in study.fits:
        medians = {name: np.median(values, keepdims=True) for name, values in fit.draws.items()}
        plugged = fit.with_draws(medians)
        numbers[fit.key] = found = {"posterior": _at_the_end(fit), "plug_in": _at_the_end(plugged)}
        if fit.name == "logit":
            full, fixed = (found[kind]["q95"] - found[kind]["q05"] for kind in found)
            finding = (
                f"After {YEARS} years the {fit.phrase} model's 90% band is {full:.1f} "
                f"points wide, against {fixed:.1f} if its parameters are taken as known."
            )
            axes = plots.fans(fit.history.rate, fit.ahead, plugged.ahead, ("Posterior", "Plug-in"))
            title = f"Full-posterior and plug-in fans: {fit.label}"
            charts.append(Chart(title, f"{finding} The line is the median.", plots.finish(axes)))
    rows = ([fit.label, *map(rate_span, numbers[fit.key].values())] for fit in study.fits)
    caption = f"The 90% band in {YEARS} years, in percent"
    return Chapter(
        "plug_in",
        f"{YEARS} years ahead",
        finding,
        [
            "A plug-in fan fixes the parameters at their posterior medians, so its width comes "
            "from future shocks alone. A full-posterior fan gives each path a draw of its own, and "
            "adds doubt about the parameters. Means would serve badly here: where beta and lam lie "
            "on a ridge, their means lie off it."
        ],
        [*charts, table(caption, ["", "Posterior", "Plug-in"], rows)],
        numbers,
    )


def logit_chapter(study: Study) -> Chapter:
    pairs = list(study.pairs("tanh", "logit"))
    numbers = {fit.key: {"share_negative": fit.share_negative} for fit in study.fits}
    rows = ([fit.label, fit.say_negative(fit.share_negative)] for fit in study.fits)
    plain = study.named("linear", "tanh")
    plain = [fit for fit in plain if fit.frequency is plain[-1].frequency]
    shares = [f"{fit.say_negative(fit.share_negative)} ({fit.name})" for fit in plain]
    finding = plain and (
        f"Within {YEARS} years the rate goes negative on {say.listed(shares)} of "
        f"{plain[0].frequency} paths. Under logit it cannot."
    )
    return Chapter(
        "logit",
        "Logit against plain",
        finding or "",
        [
            "A plain model gives a low rate the same shocks as a high one, so its paths can cross "
            "zero. On the logit scale shocks are roughly in proportion to the rate, and the fan "
            "leans upward. That is why the brief's long-range fan comes from the logit model."
        ],
        [
            *(_plain_and_logit(tanh, logit) for tanh, logit in pairs),
            table(f"Paths that go negative within {YEARS} years", ["", "Share"], rows),
        ],
        numbers,
    )


def _at_the_end(fit: Fit) -> Numbers:
    return interval(fit.ahead.future[:, -1])


def _plain_and_logit(tanh: Fit, logit: Fit) -> Chart:
    axes = plots.fans(tanh.history.rate, logit.ahead, tanh.ahead, ("logit", "tanh"))
    axes.axhline(0, **plots.GUIDE)
    now = tanh.ahead.history[-1]
    shock = np.median(logit.draws["sigma"]) * now * (100 - now) / 100
    caption = (
        f"The 90% bands end at {rate_span(_at_the_end(logit))}% (logit) and "
        f"{rate_span(_at_the_end(tanh))}% (tanh). At {say.rate(now)} a typical "
        f"{STEP[tanh.frequency]}'s shock is {shock:.2f} points under logit and "
        f"{np.median(tanh.draws['sigma']):.2f} under tanh."
    )
    return Chart(f"Logit and tanh fans, {tanh.frequency}", caption, plots.finish(axes))
