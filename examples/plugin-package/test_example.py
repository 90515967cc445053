from harness_example import Backwards, Bigram, Questions

from harness.testing import check_metric, check_model, check_rearing


def test_model():
    check_model(Bigram())


def test_metric():
    check_metric(Questions())


def test_rearing():
    check_rearing(Backwards())
