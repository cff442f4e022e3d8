import doctest
import os
import subprocess
import sys

import matplotlib.image
import pytest

import raypick
from support import ROOT


@pytest.mark.parametrize("page", ["docs/python.md", "bindings/python/README.md"])
def test_a_pages_snippets_print_what_it_says(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    text = (ROOT / page).read_text(encoding="utf-8").replace("```", "")
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page, page, 0))
    assert outcome.attempted > 0
    assert outcome.failed == 0


def test_the_packages_docstring():
    assert doctest.testmod(raypick) == (0, 4)


def test_the_example_draws_in_both_panels(tmp_path):
    example, picture = ROOT / "bindings/python/examples/depth_and_lidar.py", tmp_path / "plot.png"
    command = [sys.executable, example, ROOT / "assets/windmill.gltf", "--save", picture]
    subprocess.run(command, check=True, env={**os.environ, "MPLBACKEND": "agg"})
    is_coloured = matplotlib.image.imread(picture)[..., :3].std(axis=-1) > 0.05
    assert is_coloured[:, 100:450].mean() > 0.05
    assert is_coloured[:, 700:1050].mean() > 0.02
