"""`unemp fit`: one mean-reversion model's posterior."""

from typing import Annotated, Any, Literal

import typer

from unemp.cli.options import Json, Seed, Series, Source, Through, print_json

commands = typer.Typer()


@commands.command()
def fit(
    model: Annotated[str, typer.Argument(help="walk, linear, tanh, asymmetric or logit.")],
    frequency: Annotated[
        Literal["monthly", "annual"], typer.Option(help="Annual uses December values.")
    ] = "monthly",
    source: Source = None,
    series: Series = None,
    through: Through = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Fit one mean-reversion model and print its posterior."""
    from unemp.job.collect import collect
    from unemp.models import catalogue, reversion, runtime
    from unemp.models.transitions import Frequency
    from unemp.seasonal.adjust import adjust_if_seasonal
    from unemp.settings import load_settings

    catalogue.model_named(model)
    settings = load_settings(source=source, series=series, seed=seed)
    history = adjust_if_seasonal(collect(settings, through=through))
    runtime.start(settings.cache_dir, settings.device)
    posterior = reversion.fit(history, model, Frequency(frequency), settings.seed)
    about = {"series": history.series, "month": str(history.origin), "notes": history.notes}
    summary = about | posterior.summary()
    if as_json:
        print_json(summary)
    else:
        print(_as_text(summary))


def _as_text(summary: dict[str, Any]) -> str:
    lines = [
        "{model}, {frequency}: {series} through {month}, {transitions} changes, "
        "{divergences} divergences".format_map(summary),
        f"{'':6}{'mean':>10}{'sd':>10}{'5%':>10}{'95%':>10}{'ESS':>8}{'R-hat':>8}",
    ]
    row = "{name:6}{mean:10.4f}{sd:10.4f}{q05:10.4f}{q95:10.4f}{ess:8.0f}{r_hat:8.3f}"
    lines += [row.format(name=name, **values) for name, values in summary["parameters"].items()]
    return "\n".join([*lines, *summary["notes"]])
