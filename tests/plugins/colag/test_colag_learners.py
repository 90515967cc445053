"""The fast learners against exact calculations and the plain reference."""

import csv
import math
from itertools import pairwise

import numpy as np
import pytest
from harness_plugins.colag import api as colag
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from support import colag_reference as reference
from support.colag_commands import command

import harness

LEAST_P = 1e-4

PLUGIN = '''
import harness
from harness_plugins.colag import Learner


class Patient(Learner):
    """Guesses anew after some errors."""

    errors: int = 1

    def hypotheses(self, sentences, grammars, rng):
        grammar, errors = rng.choice(grammars), 0
        yield grammar
        for sentence in sentences:
            errors += not sentence.is_in(grammar)
            if errors == self.errors:
                grammar, errors = rng.choice(grammars), 0
            yield grammar


@harness.hookimpl
def colag_learners():
    return [Patient]
'''


def race(learner, target, trials, **settings):
    [own] = colag.simulate(learner, target, trials, **settings).trials.values()
    return [colag.Outcome(each).label for each in own.outcomes[0]], own.costs[0]


def assert_alike(fast, plain):
    (outcomes, costs), (plain_outcomes, plain_costs) = fast, zip(*plain, strict=True)
    kinds = {*outcomes, *plain_outcomes}
    counts = [[each.count(kind) for kind in kinds] for each in (outcomes, plain_outcomes)]
    assert stats.chi2_contingency(counts).pvalue > LEAST_P, (kinds, counts)
    assert stats.mannwhitneyu(costs, plain_costs).pvalue > LEAST_P
    assert stats.ks_2samp(costs, plain_costs, method="asymp").pvalue > LEAST_P


def table(done):
    return list(csv.DictReader(done.stdout.splitlines()))


def test_blind_guesser_on_four_parameters():
    flags = "--learner blind-guess --parameters SP,HIP,HCP,TM --trials 2000000 --csv"
    [row] = table(command("simulate", *flags.split()))
    assert float(row["mean"]) == pytest.approx(16, abs=0.05)
    assert (row["p99"], row["converged"]) == ("72", "1.0")


def test_edbg_has_its_closed_form(shared):
    lines = (shared / "colag/edbg-expected.tsv").read_text("utf-8").splitlines()[1::101]
    expected, trials = [list(map(float, line.split("\t"))) for line in lines], 1500
    found = colag.simulate("edbg", [int(row[0]) for row in expected], trials).trials["edbg"]
    for (_, equal, larger, mean, sd), outcomes, costs in zip(expected, *found, strict=True):
        assert abs(costs.mean() - mean) < 4 * sd / math.sqrt(trials)
        converged = int((outcomes == colag.Outcome.CONVERGED).sum())
        assert stats.binomtest(converged, trials, equal / (equal + larger)).pvalue > LEAST_P


@pytest.mark.parametrize("learner", reference.LEARNERS)
def test_agrees_with_the_reference(learner):
    trials = 4_000 if learner.startswith("stl") else 300
    assert_alike(race(learner, 611, 10_000), reference.race(learner, 611, trials))


@pytest.mark.parametrize("learner", reference.LEARNERS)
def test_every_step_is_one_that_the_definition_allows(learner):
    languages, target = reference.languages(), 611
    ends, changes = reference.endings(learner, target), 0
    for trial in range(1, 41 if learner.startswith("stl") else 6):
        outcome, cost, steps = colag.trace(learner, target, trial)
        grammar = next(steps).grammar
        for step in steps:
            sentence = step.sentence.force, step.sentence.pattern
            assert grammar not in ends
            assert sentence in languages[target]
            if sentence in languages[grammar]:
                assert step.grammar == grammar
            elif step.grammar != grammar or learner.startswith("stl"):
                assert step.grammar in reference.candidates(learner, grammar, sentence)
                assert learner not in ("tla", "tla-no-svc") or sentence in languages[step.grammar]
            grammar, cost, changes = step.grammar, cost - 1, changes + (step.grammar != grammar)
        assert (ends[grammar], cost) == (outcome.label, 0)
    assert changes


def test_every_neighbour_is_as_likely():
    """The flips that would be invalid must not pass their share to particular others."""
    seen, expected = (
        dict.fromkeys(reference.BIT.values(), 0),
        dict.fromkeys(reference.BIT.values(), 0),
    )
    for trial in range(1, 16):
        path = [step.grammar for step in colag.trace("tla-no-greediness", 3856, trial).steps]
        for before, after in pairwise(path):
            if before != after:
                seen[before ^ after] += 1
                for neighbour in reference.NEIGHBOURS[before]:
                    expected[before ^ neighbour] += 1 / len(reference.NEIGHBOURS[before])
    assert stats.chisquare(list(seen.values()), list(expected.values())).pvalue > LEAST_P


@pytest.mark.parametrize(
    "options",
    [
        {"rate": 0.1, "threshold": 0.2},
        {"rate": 0.1, "threshold": 0.2, "skip_irrelevant": True},
        {"rate": 0.2, "threshold": 0.4, "penalty": True},
        {"rate": 0.1, "threshold": 0.2, "undecided": "OPT,WHM,PI,QInv"},
    ],
)
def test_variational_agrees_with_the_reference(options):
    name = "variational:" + ",".join(f"{key}={value}" for key, value in options.items())
    plain = reference.race_variational(3856, 80, limit=400, **options)
    assert_alike(race(name, 3856, 2_000, limit=400), plain)


def test_english_decides_all_but_two_parameters_for_the_variational_learner():
    language = reference.languages()
    for flipped in (0, reference.BIT["OPT"], reference.BIT["WHM"]):
        assert language[611] <= language[611 ^ flipped]
    [row] = colag.simulate("variational:undecided=opt,whm", trials=10, limit=100_000).summary()
    assert row["converged"] + row["superset"] >= 0.9


def test_variational_takes_as_long_as_the_published_output_of_sakass_program():
    """OUTDATA.csv in kghowitt/relevanceCoLAG has ten trials, with a mean of 84,057 sentences."""
    _, costs = race("variational:rate=0.0005,undecided=OPT,WHM", 611, 10)
    assert costs.mean() == pytest.approx(84_057, rel=0.1)


@settings(max_examples=30)
@given(st.sampled_from(colag.GRAMMARS), st.sampled_from([0.02, 0.5]), st.integers(1, 99))
def test_no_defaults_moves_as_the_reference_does(target, rate, trial):
    steps = colag.trace(f"no-defaults:aggressive={rate}", target, trial, limit=200).steps
    weights = dict(zip(reference.NAMES, next(steps).weights, strict=True))
    for sentence, _, found in steps:
        reference.no_defaults_step(weights, sentence.force, sentence.pattern, rate, 0.001)
        assert max(abs(a - b) for a, b in zip(found, weights.values(), strict=True)) < 1e-12


def test_no_defaults_learns_the_named_languages():
    [row] = colag.simulate("no-defaults", colag.NAMED_GRAMMARS, 2).summary()
    assert (row["converged"], row["mean"]) == (1, 100_000)


def test_a_trial_depends_on_nothing_but_its_seed_target_and_number():
    learners = ["tla", "stl-random", "variational:rate=0.3"]
    alone = colag.simulate(learners, 2253, 1_100, limit=300, threads=1)
    among = colag.simulate(learners[::-1], [0, 2253], 1_300, limit=300, threads=5)
    other = colag.simulate(learners, 2253, 1_100, limit=300, seed=1)
    for name, (outcomes, costs) in alone.trials.items():
        assert (among.trials[name].outcomes[1, :1_100] == outcomes[0]).all()
        assert (among.trials[name].costs[1, :1_100] == costs[0]).all()
        assert (other.trials[name].costs != costs).any()
        traced = colag.trace(name, 2253, 1_050, limit=300)
        assert (traced.outcome, traced.cost) == (outcomes[0, 1_049], costs[0, 1_049])


def test_the_limit_cuts_off_only_longer_trials():
    _, whole = race("edbg", 611, 500)
    outcomes, costs = race("edbg", 611, 500, limit=130)
    assert (costs == np.minimum(whole, 130)).all()
    assert [each == "cut off" for each in outcomes] == list(whole > 130)


@pytest.mark.parametrize("learner", [*reference.LEARNERS, "variational", "no-defaults"])
def test_known_parameters_never_change(learner):
    free = reference.BIT["SP"] | reference.BIT["NS"] | reference.BIT["VtoI"] | reference.BIT["ItoC"]
    for trial in range(1, 9):
        steps = colag.trace(learner, 584, trial, parameters="SP,NS,VtoI,ItoC", limit=99).steps
        assert {step.grammar & ~free for step in steps} == {584 & ~free}


def test_table_files_and_trace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = command("simulate", "--target", "000.001100011", "--trials", 50, "--out", "o").stdout
    summary, targets = (
        list(csv.DictReader((tmp_path / "o" / name).read_text("utf-8").splitlines()))
        for name in ("summary.csv", "targets.csv")
    )
    assert [row["learner"] for row in summary] == list(reference.LEARNERS)
    assert len(targets) == 18
    for row in summary:
        shares = [float(row[outcome]) for outcome in ("converged", "superset", "stuck")]
        assert sum(shares) == pytest.approx(1)
        cells = [row["learner"], *(f"{share:.1%}" for share in shares)]
        assert cells in [line.split()[:4] for line in shown.splitlines()]
    assert "stl-waiting" in (tmp_path / "o/costs.svg").read_text("utf-8")
    assert "superset" in (tmp_path / "o/outcomes.svg").read_text("utf-8")
    lines = command("simulate", "--learner", "stl-random", "--trace").stdout.splitlines()
    [outcome], [cost] = race("stl-random", 611, 1)
    assert len(lines) == cost + 3
    assert outcome in lines[-1]


def test_a_third_party_adds_a_learner(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(PLUGIN)
    flags = "--plugin mine.py --learner patient --learner patient:errors=2 --trials 300 --csv"
    rows = table(command("simulate", "--parameters", "SP,HIP,HCP,TM", *flags.split()))
    languages = reference.languages()
    others = [g for g in languages if (g ^ 611) & ~(4096 | 2048 | 1024 | 16) == 0 and g != 611]
    exact = sum(360 / len(languages[611] - languages[g]) for g in others)
    assert [float(row["mean"]) for row in rows] == pytest.approx([exact, 2 * exact], rel=0.2)


@pytest.mark.parametrize(
    ("hypotheses", "expected"),
    [
        (lambda sentences: [256], "yielded 256"),
        (lambda sentences: (0 for _ in sentences), "without yielding"),
        (lambda sentences: [0, 0], "twice"),
        (lambda sentences: [], "nothing"),
    ],
)
def test_a_faulty_learner_is_told_why(hypotheses, expected):
    class Faulty(colag.Learner):
        def hypotheses(self, sentences, grammars, rng):
            return hypotheses(sentences)

    with pytest.raises(harness.HarnessError, match=expected):
        colag.simulate(Faulty, trials=1)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"learners": "stl"}, "stl-strong"),
        ({"learners": "variational:rate=2"}, "rate=2"),
        ({"learners": "variational:undecided=WHN"}, "WHN"),
        ({"parameters": "SP,XY"}, "no parameter 'XY'"),
        ({"targets": "all", "trials": 10**6}, "trials"),
    ],
)
def test_bad_settings(arguments, expected):
    with pytest.raises(harness.HarnessError, match=expected):
        colag.simulate(**arguments)


def test_an_option_may_hold_commas(tmp_path):
    (tmp_path / "ordered.py").write_text(
        "from harness_plugins.colag import Learner\n"
        "class Ordered(Learner):\n"
        "    order: str = '0'\n"
        "    place: int = 0\n"
        "    def hypotheses(self, sentences, grammars, rng):\n"
        "        yield int(self.order.split(',')[self.place])\n"
    )
    steps = colag.trace("ordered:order=584,611,place=1", plugins=[tmp_path / "ordered.py"]).steps
    assert [step.grammar for step in steps] == [611]


def test_a_learner_may_be_an_instance():
    class Fixed(colag.Learner):
        grammar: int = 0

        def hypotheses(self, sentences, grammars, rng):
            yield self.grammar

    [row] = colag.simulate(Fixed(grammar=611), trials=1).summary()
    assert (row["learner"], row["converged"]) == ("fixed:grammar=611", 1)


def traced(learner):
    done = command("simulate", "--learner", learner, "--limit", 5, "--trace")
    return [line.split() for line in done.stdout.splitlines()[:-1]]


def test_a_trace_of_weights_does_not_say_what_was_parsed():
    header, first, *rows = traced("variational")
    assert header == ["n", "sentence", "grammar", *reference.NAMES]
    assert first == ["0", "(first", "hypothesis)", "0", *["0.500"] * 13]
    assert not any({"yes", "no"} & set(row) for row in rows)


def test_a_blind_guesser_has_no_first_hypothesis():
    _, first, *rows = traced("blind-guess")
    steps = list(colag.trace("blind-guess", limit=5).steps)
    values = colag.write_values(colag.values_of(steps[0].grammar))
    assert first == ["1", *str(steps[0].sentence).split(), str(steps[0].grammar), values]
    for row, (before, step) in zip(rows, pairwise(steps), strict=True):
        assert ("yes" if step.sentence.is_in(before.grammar) else "no") in row
    assert rows[-1][0] == "5"
