import math
import random

import numpy as np
from harness_plugins.metrics.abstraction import statistics
from pytest import approx

import harness
from harness.helpers.text import read_sentences, write_sentences
from harness.testing import ToyCorpus, ToyModel, ToyParser


class Planted(harness.Model):
    """At first only `dog` is ever `big`. Later adjectives go with every noun, as in the input."""

    def learn(self, training):
        for stage in (1, 2):
            sentences = training.sentences
            if stage == 1:
                sentences = [
                    s
                    for s in sentences
                    if "big dog" in s or not self._has_adjective(s) or random.random() < 0.04
                ]
            folder = training.new_folder()
            write_sentences(folder / "text.txt", sentences)
            yield harness.Snapshot(folder, stage)

    def babble(self, snapshot, babbling):
        sentences = read_sentences(snapshot / "text.txt")
        while True:
            yield random.choice(sentences)

    @staticmethod
    def _has_adjective(sentence):
        return any(word in sentence for word in ("big", "little", "red", "wet", "sleepy"))


class Unchanging(Planted):
    """Both stages are samples of one source."""

    @staticmethod
    def _has_adjective(sentence):
        return False


def study(folder, model, metric="abstraction:targets=900,dimensions=30,first_stage=first", **more):
    corpus = more.pop("corpus", ToyCorpus(size=6000))
    return harness.run(
        corpus=corpus, model=model, parser=ToyParser, metric=metric, out=folder, **more
    )


def test_a_planted_abstraction_is_found(tmp_path):
    pairs = study(tmp_path, Planted).table("minimal-pairs").set_index(["cat1", "cat2"])
    planted = pairs.loc["[big dog]", "[_ADJ _NOUN]"]
    assert planted["shift"] > max(0.1, pairs["shift"].quantile(0.9))
    assert planted["outside null"] == "above"
    assert planted["shift"] == approx(planted["stage 1"] - planted["stage 2"])


def test_shifts_start_at_a_numbered_stage_if_there_is_one_before_the_last(tmp_path):
    metrics = [f"abstraction:targets=200,dimensions=10,first_stage={n}" for n in (2, 3)]
    run = study(tmp_path, ToyModel, metrics, corpus=ToyCorpus(size=3000))
    shifted = run.table("minimal-pairs").dropna(subset="shift")
    assert set(shifted.metric) == {metrics[0]}
    assert list(shifted["shift"]) == approx(list(shifted["stage 2"] - shifted["stage 3"]), abs=1e-5)
    notes = [row["note"] for row in run.rows if row["measure"] == "mean_shift"]
    assert notes == ["", "first_stage is 3, but the last stage is 3"]


def test_two_samples_of_one_source_have_about_five_percent_marked(tmp_path):
    results = study(tmp_path, Unchanging, seed=[1, 2, 3], split_seed=0).results
    marked = results.query("measure in ('share_above_null', 'share_below_null')")
    assert len(marked) == 6
    assert 0.025 < marked.value.sum() / 3 < 0.09
    shares = marked.pivot(index="seed", columns="measure", values="value")
    beyond_chance = (shares.share_above_null - shares.share_below_null > 0.025).sum()
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.count("as abstraction predicts") == beyond_chance
    assert page.count("and they did not") == 3 - beyond_chance > 0


def test_a_tiny_sample_is_undefined_and_the_report_stands(tmp_path):
    run = study(
        tmp_path, ToyModel, ["catenae-correlation", "abstraction"], corpus=ToyCorpus(size=12)
    )
    [shift] = [row for row in run.rows if row["measure"] == "mean_shift"]
    assert not run.failures
    assert shift["value"] is None
    assert "too small" in shift["note"]
    assert "too small" in (tmp_path / "report.html").read_text("utf-8")


def test_degenerate_bins_give_reasons_and_p_is_never_zero():
    ones, rising = np.ones(9), np.arange(9000.0)
    for bins in ([ones, ones, ones], [ones[:0], rising, ones[:0]]):
        assert isinstance(statistics.compare_bins(bins)[0]["p"], harness.Undefined)
    whole, each = statistics.compare_bins([rising, rising[:0], rising + 9000])
    assert 0 < whole["p"] < 1e-200
    assert 0 < each[0, 2]["p"] < 1e-200
    assert each[0, 2]["δ"] == -1
    assert isinstance(each[0, 1]["p"], harness.Undefined)


def test_the_curve_finds_a_peak_that_frequency_would_hide():
    rng = np.random.default_rng(0)
    cosine, pairs = rng.random(4000), rng.integers(0, 900, (4000, 2))
    controls = np.column_stack([(cosine - 0.5) ** 2 + rng.normal(0, 0.1, 4000), rng.random(4000)])
    noise = 2 * controls[:, 0] + rng.normal(0, 0.02, 4000)
    peaked = statistics.fit_curve(noise - (cosine - 0.6) ** 2, cosine, controls, pairs)
    assert peaked.peaks_inside
    assert peaked.peak == approx(0.6, abs=0.01)
    assert not statistics.fit_curve(noise, cosine, controls, pairs).peaks_inside


def test_kruskal_wallis_and_dunn_equal_their_formulas():
    bins = [
        np.array([1, 2, 3, 4, 7.0]),
        np.array([5, 6, 8, 9, 10, 13.0]),
        np.array([11, 12, 14, 15, 16.0]),
    ]
    n, means = 16, [each.mean() for each in bins]  # the values are their own ranks
    h = 12 / (n * (n + 1)) * sum(len(b) * (m - 8.5) ** 2 for b, m in zip(bins, means, strict=True))
    whole, each = statistics.compare_bins(bins)
    assert (whole["H"], whole["p"], whole["ε²"]) == approx((h, math.exp(-h / 2), h / (n - 1)))

    def plain_p(a, b):
        error = math.sqrt(n * (n + 1) / 12 * (1 / len(bins[a]) + 1 / len(bins[b])))
        return math.erfc(abs(means[a] - means[b]) / error / math.sqrt(2))

    assert each[0, 2]["p"] == approx(3 * plain_p(0, 2))
    assert [each[0, 1]["p"], each[1, 2]["p"]] == approx([2 * plain_p(0, 1)] * 2)
    assert each[0, 1]["δ"] == approx((2 - 28) / 30)
