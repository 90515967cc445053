from harness_example import Bigram, Questions

from harness.testing import check_metric, check_model


def test_model():
    check_model(Bigram())


def test_metric():
    check_metric(Questions())
