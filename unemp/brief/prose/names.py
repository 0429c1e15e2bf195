"""What a reader calls the series."""

from unemp.data.history import NATIONAL_RATE

_STATES = (
    "AL Alabama,AK Alaska,AZ Arizona,AR Arkansas,CA California,CO Colorado,CT Connecticut,"
    "DE Delaware,DC District of Columbia,FL Florida,GA Georgia,HI Hawaii,ID Idaho,IL Illinois,"
    "IN Indiana,IA Iowa,KS Kansas,KY Kentucky,LA Louisiana,ME Maine,MD Maryland,MA Massachusetts,"
    "MI Michigan,MN Minnesota,MS Mississippi,MO Missouri,MT Montana,NE Nebraska,NV Nevada,"
    "NH New Hampshire,NJ New Jersey,NM New Mexico,NY New York,NC North Carolina,ND North Dakota,"
    "OH Ohio,OK Oklahoma,OR Oregon,PA Pennsylvania,RI Rhode Island,SC South Carolina,"
    "SD South Dakota,TN Tennessee,TX Texas,UT Utah,VT Vermont,VA Virginia,WA Washington,"
    "WV West Virginia,WI Wisconsin,WY Wyoming"
)
STATE_NAMES = {f"{entry[:2]}UR": entry[3:] for entry in _STATES.split(",")}

_INPUTS = {
    "UNRATE": "the national unemployment rate",
    "UNRATENSA": "the unadjusted rate",
    "UNEMPLOY": "the number unemployed",
    "CE16OV": "household employment",
    "CLF16OV": "the labour force",
    "UEMPLT5": "the newly unemployed",
    "U2RATE": "job losers",
    "PAYEMS": "payrolls",
    "TEMPHELPS": "temporary jobs",
    "MANEMP": "factory jobs",
    "USCONS": "construction jobs",
    "AWHMAN": "factory hours",
    "INDPRO": "industrial production",
    "ICSA": "jobless claims",
    "CCSA": "continued claims",
    "IURSA": "the insured unemployment rate",
    "JTSJOL": "job openings",
    "GS10": "the 10-year yield",
    "TB3MS": "the 3-month bill rate",
    "USREC": "NBER's recession dates",
}


def subject_of(series: str) -> str:
    """The series at the start of a sentence. A user's own keeps the name that they gave it."""
    if series in STATE_NAMES:
        return f"{STATE_NAMES[series]} unemployment"
    return "Unemployment" if series == NATIONAL_RATE else f"Unemployment ({series})"


def title_for(series: str) -> str:
    place = "US" if series == NATIONAL_RATE else STATE_NAMES.get(series)
    return f"{place} labour market brief" if place else f"Labour market brief: {series}"


def plain_name(series: str) -> str:
    if series in STATE_NAMES:
        return subject_of(series)
    return _INPUTS.get(series, series)


def with_id(series: str) -> str:
    name = plain_name(series)
    return name if name == series else f"{name} ({series})"
