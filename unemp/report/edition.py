"""The report in both its forms: one web page, and the numbers behind it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from unemp.brief.options import Options
from unemp.brief.prose import formats as say
from unemp.brief.prose.names import subject_of
from unemp.brief.views.templating import render, require_folder
from unemp.data.history import History
from unemp.evaluation.parallel import in_threads
from unemp.report import (
    asymmetry,
    backtest,
    checks,
    comparison,
    estimates,
    extremes,
    fans,
    force,
    persistence,
    ridge,
    sampling,
    stationary,
    surprise,
    turning,
    walk,
)
from unemp.report.chapter import Chapter, Chart, Numbers
from unemp.report.study import Study, fit_all
from unemp.seasonal.adjust import adjust_if_seasonal

SCHEMA = 1
FEW_CHANGES = 20
CHAPTERS = (
    estimates.chapter,
    walk.chapter,
    persistence.chapter,
    force.chapter,
    ridge.chapter,
    stationary.chapter,
    checks.prior_chapter,
    checks.posterior_chapter,
    fans.plug_in_chapter,
    extremes.chapter,
    turning.chapter,
    asymmetry.chapter,
    fans.logit_chapter,
    surprise.chapter,
    comparison.chapter,
    backtest.chapter,
    sampling.chapter,
)


def write_report(
    as_given: History, options: Options, later: History | None = None
) -> tuple[str, Numbers]:
    """The page and its numbers. `later` runs past `as_given`, and supplies outcomes alone."""
    require_folder(options.templates)
    history = adjust_if_seasonal(as_given)
    fits, failures = fit_all(history, options.seed)
    outcomes = (adjust_if_seasonal(later) if later else history).rate
    study = Study(
        history,
        as_given,
        outcomes,
        fits,
        failures,
        options.seed,
        options.reach_level,
        options.reach_years,
    )
    chapters = _chapters(study)
    html = render(
        "report.html.j2",
        options.templates,
        heading=f"{subject_of(history.series)}: the model report",
        dateline=f"Data through {say.month(str(history.origin))}",
        cautions=_cautions(study),
        chapters=chapters,
        footer=_footer(study),
    )
    about = {
        "schema": SCHEMA,
        "series": history.series,
        "month": str(history.origin),
        "rate": float(history.rate.iloc[-1]),
        "seed": options.seed,
        "notes": list(history.notes),
        "failures": failures,
    }
    return html, about | {chapter.key: chapter.numbers for chapter in chapters}


def _chapters(study: Study) -> list[Chapter]:
    """The backtest spends its time in the sampler, so the other chapters are drawn meanwhile."""
    place = CHAPTERS.index(backtest.chapter)
    groups = [CHAPTERS[place : place + 1], CHAPTERS[:place] + CHAPTERS[place + 1 :]]
    scored, drawn = in_threads(partial(_write, study), groups)
    return drawn[:place] + scored + drawn[place:]


def _write(study: Study, writers: Sequence[Callable[[Study], Chapter]]) -> list[Chapter]:
    return [_without_empty_tables(write(study)) for write in writers]


def _without_empty_tables(chapter: Chapter) -> Chapter:
    return replace(
        chapter, exhibits=[x for x in chapter.exhibits if isinstance(x, Chart) or x.rows]
    )


def _cautions(study: Study) -> list[str]:
    found = ["These are the packaged sample's data, not live ones."] * study.history.sample
    if study.failures:
        names = say.listed(" ".join(key.split("_")[::-1]) for key in study.failures)
        found.append(f"These fits failed and are left out: {names}. The last section says why.")
    if scant := [fit for fit in study.fits if len(fit.steps) < FEW_CHANGES]:
        found.append(
            f"The {scant[-1].frequency} models rest on only {len(scant[-1].steps)} changes, so "
            "they owe much to their priors and may never have seen a downturn."
        )
    if study.history.is_excluded(study.history.rate.index)[-1]:
        found.append(
            "The latest month is one that the fits skip. The fans start from it all the same, and "
            "know nothing of how such months end."
        )
    return [*found, *study.history.notes]


def _footer(study: Study) -> list[str]:
    history = study.history
    months = history.rate.index
    skipped = months[history.is_excluded(months)]
    return [
        say.joined(
            f"{history.series}, {say.month(str(months[0]))} to {say.month(str(months[-1]))}.",
            f"From {say.listed(history.sources)}." if history.sources else "",
            f"The fits skip {say.month(str(skipped[0]))} to {say.month(str(skipped[-1]))}."
            if len(skipped)
            else "",
            f"Seed {study.seed}. The models follow QuantEcon's lectures on unemployment dynamics.",
        ),
        *history.notices,
    ]
