"""The next print, the payroll nowcast, and the second opinion on this month's move."""

from unemp.brief.prose import formats as say
from unemp.brief.prose.document import Section, Table
from unemp.brief.sections.figures import whole_percent
from unemp.brief.sections.next_month import NextMonth, Outcome
from unemp.brief.sections.payrolls import Payrolls
from unemp.brief.value import Brief


def section(brief: Brief) -> Section | None:
    ahead = brief.next_month
    if ahead is None:
        return None
    return Section(
        "next",
        f"The next report: {say.month(ahead.month, year=False)}",
        paragraphs=(say.joined(expected_print(ahead), sahm_trigger(brief, ahead)),),
        table=_table(brief, ahead),
        notes=(odds_note(brief, ahead),),
    )


def odds_note(brief: Brief, ahead: NextMonth) -> str:
    if brief.odds.probability is None:
        return ""
    what = "The odds" if brief.national else "The odds, of a point above the new rate,"
    odds = [whole_percent(outcome.odds or 0) for outcome in ahead.outcomes]
    return say.joined(
        f"{what} are what we would give if that rate were the only news. A row of several rates "
        "has those of its most likely one.",
        "A sharp fall can raise them too: it leaves more room to climb, and more doubt."
        if odds[0] > min(odds) and ahead.outcomes[0].likeliest < brief.rate
        else "",
    )


def expected_print(ahead: NextMonth) -> str:
    return f"Our middle forecast for {say.month(ahead.month)} is {say.rate(ahead.median)}."


def sahm_trigger(brief: Brief, ahead: NextMonth) -> str:
    if not brief.national:
        return ""
    if ahead.sahm_print is None or ahead.sahm_chance is None:
        return "No rate could trigger the Sahm rule in that report."
    if ahead.sahm_print == 0:
        return "The Sahm rule would stand triggered whatever the rate."
    effect = (
        "keep the Sahm rule triggered" if brief.rules["sahm"].triggered else "trigger the Sahm rule"
    )
    return (
        f"A rate of {say.rate(ahead.sahm_print)} or more would {effect}, unless earlier months "
        f"are revised. The chance of such a rate is {say.chance(ahead.sahm_chance)}."
    )


def payroll_section(brief: Brief) -> Section | None:
    payrolls = brief.payrolls
    if payrolls is None:
        return None
    errors, record = payrolls.errors, ""
    if errors:
        record = (
            f"Backtested on {errors.months} recent months of revised data, it missed by "
            f"{1000 * errors.own:,} jobs on average, against {1000 * errors.naive:,} for simply "
            "repeating the past year's average."
        )
    inputs = f"The nowcast uses {say.listed(['past payrolls', *payrolls.used])}."
    return Section(
        "payrolls",
        "Payrolls",
        paragraphs=(
            payroll_range(payrolls),
            say.joined(last_payrolls(brief, payrolls), payroll_revision(payrolls)),
        ),
        notes=(say.joined(inputs, record, *payrolls.notes),),
    )


def payroll_range(payrolls: Payrolls) -> str:
    return (
        f"For {say.month(payrolls.month)} we expect {say.jobs(payrolls.forecast, unit=True)}. "
        f"The 90% range runs from {say.jobs(payrolls.q05)} to {say.jobs(payrolls.q95)}."
    )


def last_payrolls(brief: Brief, payrolls: Payrolls) -> str:
    if payrolls.printed is None:
        return ""
    month = say.recent_month(payrolls.printed_month, brief.month)
    printed = f"{month} brought {say.jobs(payrolls.printed)}"
    if payrolls.last is None:
        return f"{printed}."
    who = "the data before that report pointed to" if payrolls.last.rebuilt else "we had expected"
    return f"{printed}; {who} {say.jobs(payrolls.last.forecast)}."


def payroll_revision(payrolls: Payrolls) -> str:
    if not payrolls.revised:
        return ""
    way, size = "up" if payrolls.revised > 0 else "down", 1000 * abs(payrolls.revised)
    return f"Since the last brief, payrolls were revised {way} by {size:,} in all."


def seasonal_section(brief: Brief) -> Section | None:
    seasonal = brief.seasonal
    if seasonal is None:
        return None
    moves = (
        f"Since {say.recent_month(seasonal.since, brief.month)} the official rate has "
        f"{_moved(seasonal.official_move, 1)}. With our own seasonal adjustment it has "
        f"{_moved(seasonal.own_move, 2)}."
    )
    usual = f"The two normally differ by up to {say.number(seasonal.usual_gap)} points"
    verdict = (
        f"{usual}. This gap is wider, so read the month's move with care."
        if seasonal.flagged
        else f"{usual}, so this gap is nothing unusual."
    )
    drift = (
        "The seasonal pattern has shifted more than usual over the past five years."
        if seasonal.drifting
        else "The seasonal pattern is not drifting more than usual."
    )
    return Section("seasonal", "Is it just the season?", (moves, say.joined(verdict, drift)))


def _moved(change: float, decimals: int) -> str:
    if not round(change, decimals):
        return "not moved"
    return f"{'risen' if change > 0 else 'fallen'} {say.number(abs(change), decimals)} points"


def _table(brief: Brief, ahead: NextMonth) -> Table:
    columns = {
        "Rate": [_prints(outcome) for outcome in ahead.outcomes],
        "Chance": [say.chance(outcome.chance) for outcome in ahead.outcomes],
    }
    if brief.odds.probability is not None:
        name = "Recession odds" if brief.national else "Odds of a rise"
        columns[name] = [say.chance(outcome.odds or 0) for outcome in ahead.outcomes]
    if brief.national:
        columns["Sahm triggered"] = [sahm_cell(x, ahead.sahm_print) for x in ahead.outcomes]
    rows = tuple(zip(*columns.values(), strict=True))
    likeliest = max(range(len(rows)), key=lambda row: ahead.outcomes[row].chance)
    caption = f"What {say.month(ahead.month, year=False)}'s rate could be"
    return Table(caption, tuple(columns), rows, marked=(likeliest,))


def sahm_cell(outcome: Outcome, trigger: float | None) -> str:
    if trigger is None or (outcome.high is not None and outcome.high < trigger):
        return "No"
    return "Yes" if (outcome.low or 0) >= trigger else f"From {say.rate(trigger)}"


def _prints(outcome: Outcome) -> str:
    low, high = outcome.low, outcome.high
    if low is None or high is None:
        return f"{say.rate(high)} or less" if high is not None else f"{say.rate(low or 0)} or more"
    return say.rate(low) if low == high else f"{low:.1f} to {say.rate(high)}"
