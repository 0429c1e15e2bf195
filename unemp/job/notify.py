"""The step that sends whatever is still owed, to readers and to the operator."""

import hashlib
import logging
from contextlib import closing

from unemp.delivery.archive import Archive, Latest
from unemp.job import policy
from unemp.job.notices import Notice, send_notices
from unemp.job.order import Order
from unemp.job.plan import Plan, follows_the_calendar, report_due
from unemp.job.post import Post, Recipient, listed_in, make_mailer, typed

log = logging.getLogger(__name__)

LISTS = "recipients", "alert_recipients", "preview_recipients", "operators"


def check_mail_settings(order: Order) -> None:
    """Say before the fitting, not after it, that no mail could go."""
    if order.may_send and (order.to or (not order.trial and listed_in(order.settings, *LISTS))):
        make_mailer(order.settings)


def notify(plan: Plan, latest: Latest) -> list[str]:
    """Returns a sentence for each send that failed."""
    order, archive = plan.order, plan.archive
    if not order.may_send:
        if order.to:
            log.info("No mail was sent: a dry run or a scenario never is.")
        return []
    with closing(Post(order.settings, archive.store)) as post:
        send_issue(post, order, archive, latest)
        if not archive.prefix:
            _send_preview(post, plan, latest)
            _warn_operator(post, plan, latest)
    return post.problems


def owed(order: Order, archive: Archive, latest: Latest) -> tuple[str, list[Recipient]]:
    """The mailing of the newest report or alert, and its audience. It supersedes older ones."""
    issue, audience = latest.issues[-1], typed(order.to)
    if issue.for_lists and not archive.prefix:
        lists = ("recipients", "alert_recipients") if issue.alert else ("recipients",)
        audience += listed_in(order.settings, *lists)
    kind = "brief" if issue.kind == "report" else f"alert-{issue.level}"
    return archive.key("mail", issue.month, kind), audience


def send_issue(post: Post, order: Order, archive: Archive, latest: Latest) -> None:
    """Whoever is served late gets the freshest run, not figures that were since revised."""
    issue = latest.issues[-1]
    mailing, audience = owed(order, archive, latest)
    if sent := post.mail(mailing, audience, lambda: archive.read(latest.run, "brief.eml")):
        log.info("Mailed the brief to %d %s.", sent, "address" if sent == 1 else "addresses")
    elif order.to and not post.problems:
        log.info("This brief was mailed before, and is not sent again.")
    if issue.alert and issue.for_lists and not archive.prefix:
        post.hook(mailing, f"{issue.subject}\n{issue.headline}")


def _send_preview(post: Post, plan: Plan, latest: Latest) -> None:
    settings, archive = plan.order.settings, plan.archive
    audience = listed_in(settings, "preview_recipients")
    if not audience or plan.waiting or not follows_the_calendar(plan.history):
        return
    due = report_due(plan.order, plan.history) or policy.usual_report_day(plan.history.origin + 1)
    if policy.is_eve(settings.today, due) and (
        preview := archive.read_optional(latest.run, "preview.eml")
    ):
        post.mail(archive.key("mail", latest.run.month, "preview"), audience, lambda: preview)


def _warn_operator(post: Post, plan: Plan, latest: Latest) -> None:
    """Each different warning is told once for each month's brief."""
    run = latest.run
    warnings = [*run.warnings, *filter(None, [plan.warning]), *post.problems]
    if policy.is_overdue(latest, plan.order.settings.today):
        warnings.append(
            f"A new report is overdue: the last month of {run.series} is still {run.month}, first "
            f"briefed on {latest.report.day}. Check the source and the release calendar."
        )
    subject = f"{run.series} needs a look"
    fresh = {
        plan.archive.key("mail", run.month, _notice_name(text)): Notice(subject, text)
        for text in warnings
    }
    send_notices(post, plan.archive, fresh, plan.order.settings.today)


def _notice_name(text: str) -> str:
    return f"notice-{hashlib.sha256(text.encode()).hexdigest()[:12]}"
