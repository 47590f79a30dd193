import os
import subprocess
import sys
from pathlib import Path

import pytest

import vkfuse as vf

if os.environ.get("VKFUSE_TOOLCHAIN") != "conda":  # which CI sets, and which always has MPI
    pytest.importorskip("vkfuse.distributed", exc_type=ImportError)


def run(ranks, *arguments):
    """With no ranks, there is no mpirun."""
    launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", str(ranks)] * (
        ranks > 0
    )
    command = [*launcher, sys.executable, Path(__file__).with_name("ranks.py"), *arguments]
    return subprocess.run(
        command, env=dict(os.environ, PYTHONPATH=os.pathsep.join(sys.path)), timeout=600, check=False
    ).returncode


@pytest.mark.parametrize("ranks", [0, 3])
def test_collectives(ranks):
    assert run(ranks, "collectives") == 0


def test_a_rank_opens_its_device_with_options():
    assert run(2, "options") == 0


def test_ranks_that_disagree_get_an_error_and_can_go_on():
    assert run(2, "disagreements") == 0


@pytest.mark.parametrize("how", ["killed", "raises", "returns"])
def test_a_rank_that_dies_ends_the_job(how):
    assert run(2, "death", how) != 0


def test_training_matches_one_process_on_the_whole_batch(tmp_path):
    for ranks in (0, 2, 4):
        assert run(ranks, "training", tmp_path / str(ranks)) == 0
        for name, x in vf.load_safetensors(tmp_path / str(ranks)).items():
            assert vf.testing.compare(x, vf.load_safetensors(tmp_path / "0")[name], rtol=1e-5, atol=1e-6), (
                name
            )
