"""The series that unemp knows by name: their FRED ids, and BLS's ids for the same figures."""

from unemp.data.history import NATIONAL_RATE

# Published together in the monthly jobs report.
JOBS_REPORT = {
    "UNRATE": "LNS14000000",
    "UNRATENSA": "LNU04000000",
    "UNEMPLOY": "LNS13000000",
    "CLF16OV": "LNS11000000",
    "CE16OV": "LNS12000000",
    "UEMPLT5": "LNS13008396",
    "U2RATE": "LNS14023621",
    "U6RATE": "LNS13327709",
    "PAYEMS": "CES0000000001",
    "PAYNSA": "CEU0000000001",
    "USPRIV": "CES0500000001",
    "USGOVT": "CES9000000001",
    "USCONS": "CES2000000001",
    "MANEMP": "CES3000000001",
    "USTRADE": "CES4200000001",
    "USTPU": "CES4000000001",
    "USPBS": "CES6000000001",
    "TEMPHELPS": "CES6056132001",
    "USEHS": "CES6500000001",
    "USLAH": "CES7000000001",
    "USFIRE": "CES5500000001",
    "USINFO": "CES5000000001",
    "USMINE": "CES1000000001",
    "AWHMAN": "CES3000000007",
}
_STATE_FIPS = (
    "AL01 AK02 AZ04 AR05 CA06 CO08 CT09 DE10 DC11 FL12 GA13 HI15 ID16 IL17 IN18 IA19 KS20 "
    "KY21 LA22 ME23 MD24 MA25 MI26 MN27 MS28 MO29 MT30 NE31 NV32 NH33 NJ34 NM35 NY36 NC37 "
    "ND38 OH39 OK40 OR41 PA42 RI44 SC45 SD46 TN47 TX48 UT49 VT50 VA51 WA53 WV54 WI55 WY56"
)
STATES = {f"{code[:2]}UR": f"LASST{code[2:]}0000000000003" for code in _STATE_FIPS.split()}
BLS_IDS = JOBS_REPORT | {"JTSJOL": "JTS000000000000000JOL"} | STATES

RECESSION = "USREC"
CLAIMS = ("ICSA", "CCSA", "IURSA")
ADP = "ADPMNUSNERSA"
DEFAULT_PULL = (*JOBS_REPORT, "INDPRO", "TB3MS", "GS10", "JTSJOL", RECESSION, *CLAIMS, ADP)
RATES = frozenset({NATIONAL_RATE, "UNRATENSA", "U2RATE", "U6RATE", *STATES})
WITH_VINTAGES = ("UNRATE", "CE16OV", "CLF16OV", "UEMPLT5", "PAYEMS", "ICSA", "TB3MS", "GS10")

# A whole history has begun by the end of this year. Most begin in 1948 or earlier, but
# archives of their vintages begin in 1959.
BEGUN_BY = (
    dict.fromkeys(JOBS_REPORT, 1959)
    | dict.fromkeys(STATES, 1976)
    | {"U2RATE": 1967, "TEMPHELPS": 1990, "U6RATE": 1994}
)

FRED_API_NOTICE = (
    "This product uses the FRED® API but is not endorsed or certified by the "
    "Federal Reserve Bank of St. Louis."
)

_FRED_IDS = {name: name for name in (*DEFAULT_PULL, *STATES)} | {
    bls_id: name for name, bls_id in BLS_IDS.items()
}


def fred_id(name: str) -> str:
    """The FRED id of a known series, however it is spelt. Any other name stays as it is."""
    return _FRED_IDS.get(name.strip().upper(), name.strip())


def is_known(name: str) -> bool:
    return name.strip().upper() in _FRED_IDS
