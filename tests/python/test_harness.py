import json
import xml.etree.ElementTree as ET

import compare
import pytest

import standings
import vkfuse as vf


def report(rounds, **counts):
    workload = {
        "rounds_ms": {
            "vkfuse": rounds,
            "Burn, primitive": [8, 8],
            "Burn, built-in": [4, 4],
            "PyTorch, primitive": [1, 1],
        },
        "failures": {},
    }
    return {
        "device": "<a> & b",
        "scale": 1,
        "workloads": {"add": workload | counts},
        "python_call_us": {"vkfuse": 1, "torch": 2},
    }


def test_only_changes_beyond_the_noise_are_flagged():
    assert compare.compare_times([10, 11, 12, 13], [20, 21, 22, 23])[1] == "slower"
    assert compare.compare_times([20, 21, 22, 23], [10, 11, 12, 13])[1] == "faster"
    assert compare.compare_times([10, 11, 19, 20], [12, 15, 20, 22])[1] == ""
    assert compare.compare(report([2, 2], dispatches=2), report([2, 2], dispatches=1))
    assert not compare.compare(report([2, 2], dispatches=1), report([2, 2], dispatches=2))


def test_a_peer_stands_by_its_best_variant():
    assert "| `add` | 2 | 4 | – | – | 1 | 1 | – | 2 |" in standings.table(report([2, 2]))
    assert "<a> & b" in "".join(ET.fromstring(standings.chart(report([2, 2]))).itertext())


def test_profiler():
    x = vf.asarray([1.0, 2.0])
    with vf.Profiler() as profile:
        y = vf.exp(x) + 1
    assert [event.label for event in profile.events if event.phase == "execution"] == ["Map: exp, add"]
    assert "Map: exp, add" in profile.summary()
    assert any(event["name"] == "Map: exp, add" for event in json.loads(profile.trace())["traceEvents"])
    assert vf.explain(y * 2, graphviz=True).startswith("digraph")
    with pytest.raises(ZeroDivisionError), profile:
        divmod(1, 0)
    with pytest.raises(ValueError, match="only after"):
        profile.summary()  # and not the first block's
