"""A brief in all its forms: numbers first, then sentences, then the views of both."""

from pathlib import Path

from unemp.brief.gather import gather
from unemp.brief.options import Context, Edition, Options
from unemp.brief.prose.compose import compose, compose_preview
from unemp.brief.steps import Steps
from unemp.brief.value import Brief
from unemp.brief.views.charts import CHARTS
from unemp.brief.views.data import as_csv, as_json
from unemp.brief.views.images import Image, read_logo
from unemp.brief.views.mail import mail
from unemp.brief.views.page import page
from unemp.brief.views.templating import require_folder
from unemp.brief.views.workbook import workbook
from unemp.data.history import History


def make_edition(history: History, options: Options, context: Context) -> Edition:
    # A bad setting should fail now, not after the fits.
    require_folder(options.templates)
    logo = read_logo(options.logo) if options.logo else None
    steps = Steps()
    gathered = gather(history, options, context, steps)
    with steps.timed("rendering"):
        files = render_files(gathered.brief, options.title, logo, options.templates)
    return Edition(files, gathered.record, gathered.diagnostics, steps.timings)


def render_files(
    brief: Brief, title: str | None = None, logo: Image | None = None, templates: Path | None = None
) -> dict[str, bytes]:
    document = compose(brief, title)
    figures = [section.figure for section in document.sections if section.figure]
    branding = {"logo": logo} if logo else {}
    images = branding | {figure.chart: CHARTS[figure.chart](brief) for figure in figures}
    csv = as_csv(brief)
    files = {
        "brief.html": page(brief, document, images, templates),
        "brief.eml": mail(brief, document, images, templates, csv),
        "brief.json": as_json(brief),
        "forecast.csv": csv,
        "forecast.xlsx": workbook(brief, document),
    }
    if preview := compose_preview(brief, title):
        files["preview.eml"] = mail(brief, preview, branding, templates)
    return files
