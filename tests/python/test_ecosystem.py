"""Other people's array API code, unchanged."""

import os

os.environ["SCIPY_ARRAY_API"] = "1"  # read when SciPy is imported

import numpy as np
import scipy.special
import scipy.stats
import sklearn
import sklearn.metrics
import sklearn.preprocessing

import vkfuse as vf

DATA = np.random.default_rng(0).normal(size=(20, 5)).astype(np.float32)


def check(function):
    result = function(vf.asarray(DATA))
    assert isinstance(result, vf.Tensor)
    np.testing.assert_allclose(result, function(DATA), rtol=1e-4, atol=1e-6)


def test_scipy():
    check(lambda x: scipy.special.logsumexp(x, axis=1))
    check(lambda x: scipy.stats.zscore(x, axis=0))


def test_scikit_learn():
    with sklearn.config_context(array_api_dispatch=True):
        check(sklearn.preprocessing.MinMaxScaler().fit_transform)
        check(sklearn.metrics.pairwise.cosine_similarity)
