"""The harness's verdict on one outcome, for tests that start runners themselves."""

from sdkgen.harness.inputs.sample import Sample
from sdkgen.harness.judging import verdict
from sdkgen.harness.judging.expectation import Expectation


def judge(case, outcome, expected, limits):
    return verdict.judge(case, [outcome], Expectation([Sample("the inputs", {}, expected)]), limits)
