"""The report on the sample through 2019, against values found by quadrature and long simulation."""

import json
import re
from html import unescape

import pytest

# Mean and sd.
EXACT = {
    "linear_monthly": {"ubar": (5.6848, 1.1383), "phi": (0.9931, 0.0039), "sigma": (0.2079, 0.005)},
    "linear_annual": {"ubar": (5.6967, 0.7821), "phi": (0.8074, 0.0788), "sigma": (1.0472, 0.0895)},
    "tanh_monthly": {
        "ubar": (5.6133, 0.7410),
        "beta": (-0.1847, 0.1623),
        "lam": (0.1305, 0.1906),
        "beta_lam": (-0.0079, 0.0047),
        "sigma": (0.2079, 0.0050),
    },
    "tanh_annual": {
        "ubar": (5.5356, 0.7160),
        "beta": (-0.4059, 0.1584),
        "lam": (0.4766, 0.2778),
        "beta_lam": (-0.1865, 0.1212),
        "sigma": (1.0497, 0.0879),
    },
}
MODELS = ("walk", "linear", "tanh", "asymmetric", "logit")
FITS = {f"{name}_{frequency}" for name in MODELS for frequency in ("monthly", "annual")}


@pytest.fixture
def numbers(through_2019):
    return through_2019.numbers


def words(page, key):
    article = re.search(f'<article id="{key}">.*?</article>', page.html, re.DOTALL)[0]
    return " ".join(unescape(re.sub("<[^>]*>", " ", article)).split())


@pytest.mark.parametrize("fit", EXACT)
def test_posteriors(numbers, fit):
    for name, (mean, sd) in EXACT[fit].items():
        found = numbers["estimates"][fit][name]
        assert found["mean"] == pytest.approx(mean, abs=0.1 * sd), name
        assert found["sd"] == pytest.approx(sd, rel=0.1), name


def test_half_lives_and_stationary_spreads(numbers):
    monthly, annual = (numbers["persistence"][f"linear_{x}"] for x in ("monthly", "annual"))
    assert monthly["half_life_months"]["q50"] == pytest.approx(107, abs=5)
    assert round(annual["half_life_months"]["q50"] / 12) == 3
    assert monthly["stationary_sd"]["q50"] == pytest.approx(1.83, abs=0.04)
    assert annual["stationary_sd"]["q50"] == pytest.approx(1.78, abs=0.04)


@pytest.mark.parametrize(("fit", "bends"), [("tanh_monthly", 0.33), ("tanh_annual", 0.96)])
def test_the_ridge(numbers, fit, bends):
    (beta, beta_sd), (lam, lam_sd), (both, _) = (EXACT[fit][x] for x in ("beta", "lam", "beta_lam"))
    correlation = (both - beta * lam) / (beta_sd * lam_sd)  # +0.52 monthly, +0.16 annual
    assert numbers["ridge"][fit]["correlation"] == pytest.approx(correlation, abs=0.04)
    assert numbers["ridge"][fit]["p_lam_above"] == pytest.approx(bends, abs=0.02)


def test_the_chance_of_reaching_seven_stands_beside_its_precedent(through_2019, numbers, sample):
    for fit, exact in {"linear_annual": 0.33, "tanh_annual": 0.26, "linear_monthly": 0.13}.items():
        assert numbers["extremes"][fit]["p_reach"] == pytest.approx(exact, abs=0.015)
    rate = sample.rate[:"2019-12"].tolist()
    starts = [at for at in range(len(rate) - 96) if 3.05 < rate[at] < 4.15]
    hits = sum(max(rate[at + 12 : at + 97 : 12]) >= 7 for at in starts)
    assert numbers["extremes"]["precedent_annual"] == {"hits": hits, "starts": len(starts)}
    assert f"after {hits} of {len(starts)} past months" in words(through_2019, "extremes")


def test_how_surprising_2020_was(through_2019, numbers):
    found = numbers["surprise"]
    assert (found["origin"], found["target"], found["outcome"]) == ("2019-12", "2020-12", 6.7)
    assert found["linear_annual"]["p_at_least"] == pytest.approx(0.006, abs=0.0015)
    assert found["tanh_annual"]["p_at_least"] == pytest.approx(0.004, abs=0.0015)
    assert "no model has seen it" in words(through_2019, "surprise")


def test_plain_models_go_negative_and_logit_does_not(numbers):
    shares = {fit: found["share_negative"] for fit, found in numbers["logit"].items()}
    assert shares["linear_annual"] == pytest.approx(0.04, abs=0.01)
    assert shares["tanh_annual"] == pytest.approx(0.10, abs=0.01)
    assert shares["logit_annual"] == shares["logit_monthly"] == 0


def test_weckers_pattern_is_no_recession(through_2019):
    assert "42 Wecker upturns since 1948, against 11 recessions" in words(
        through_2019, "turning_points"
    )


def test_the_walks_fan_is_the_normal_one(numbers):
    sigma = numbers["estimates"]["walk_monthly"]["sigma"]["mean"]
    found = numbers["walk"]["walk_monthly"]
    assert found["q95"] - found["q05"] == pytest.approx(2 * 1.645 * sigma * 863**0.5, rel=0.08)


def test_the_plug_in_fan_is_the_ar1s_own_and_narrower_than_the_posteriors(numbers):
    fitted = numbers["estimates"]["linear_annual"]
    ubar, phi, sigma = (fitted[name]["q50"] for name in ("ubar", "phi", "sigma"))
    centre = ubar + phi**15 * (3.6 - ubar)
    half = 1.645 * sigma * ((1 - phi**30) / (1 - phi**2)) ** 0.5
    plug_in, full = (numbers["plug_in"]["linear_annual"][x] for x in ("plug_in", "posterior"))
    assert [plug_in["q05"], plug_in["q95"]] == pytest.approx(
        [centre - half, centre + half], abs=0.06
    )
    assert full["q95"] - full["q05"] > 2 * half + 0.3


def test_the_walks_prior_fan(numbers):
    # Sigma is HalfNormal(1), and the product of two standard normals has a 95% point of 1.595.
    found = numbers["prior_checks"]["walk_annual"]
    assert (found["q95"] - found["q05"]) / 2 == pytest.approx(1.595 * 15**0.5, rel=0.05)


def test_the_checks_find_the_momentum_that_no_model_has(numbers, sample):
    changes = sample.rate[:"2019-12"].diff().dropna()
    found = numbers["posterior_checks"]["linear_monthly"]
    assert found["momentum"]["data"] == pytest.approx(changes.autocorr(), abs=0.005)
    assert found["skew"]["data"] == pytest.approx(changes.skew(), abs=0.005)
    assert found["momentum"]["p"] < 0.01
    assert 0.05 < found["spread"]["p"] < 0.95


def test_every_fit_is_in_every_comparison(numbers):
    assert numbers["failures"] == {}
    everywhere = "estimates prior_checks posterior_checks plug_in extremes surprise loo backtest"
    for chapter in [*everywhere.split(), "diagnostics"]:
        assert set(numbers[chapter]) >= FITS, chapter
    assert not any(numbers["loo"][fit]["unreliable"] for fit in FITS)
    assert all(0.1 < numbers["backtest"][x]["crps"] < 1 for x in [*FITS, "ar1"])
    assert max(numbers["backtest"]["origins"]) == "2018-12"
    json.dumps(numbers, allow_nan=False)


def test_the_page_prints_those_numbers_and_needs_no_other_file(through_2019, numbers):
    phi = numbers["estimates"]["linear_annual"]["phi"]
    assert f"linear: phi {phi['mean']:.4f} {phi['sd']:.4f}" in words(through_2019, "estimates")
    reach = numbers["extremes"]["tanh_annual"]["p_reach"]
    assert f"tanh, annual {reach:.0%}" in words(through_2019, "extremes")
    html = through_2019.html
    assert all(x.startswith(("data:", "#")) for x in re.findall('(?:src|href)="([^"]*)"', html))
    captions = re.findall("<figcaption>(.*?)</figcaption>", html)
    assert len(captions) == html.count("<img") > 20
    assert all(re.search(r"\d", caption) for caption in captions)
    assert "Left out" not in html
