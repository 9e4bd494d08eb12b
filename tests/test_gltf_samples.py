"""Khronos' sample files, against figures that were computed without a mesh library."""

import re

import numpy as np
import pytest
from helpers import ROOT

from textfield3d import read_mesh
from textfield3d.geometry.mesh import area_vectors

SAMPLES = ROOT.parent / "shared" / "gltf-samples"
pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the Khronos samples are not beside the checkout")
TABLE = (SAMPLES / "SOURCES.md").read_text("utf-8") if SAMPLES.is_dir() else ""
ROWS = re.findall(r"(?m)^\| `(.+?)` \|.* \| (\d+) \| \((.+)\) \| \((.+)\) \|$", TABLE)


def test_every_sample_is_listed():
    assert len(ROWS) == 25


@pytest.mark.parametrize(("file", "triangles", "low", "high"), ROWS, ids=[row[0] for row in ROWS])
def test_triangles_and_bounds(file, triangles, low, high):
    mesh = read_mesh(SAMPLES / file)
    bounds = np.array([low.split(","), high.split(",")], float)
    assert len(mesh.faces) == int(triangles)
    np.testing.assert_allclose(mesh.bounds, bounds, atol=0.001 * np.ptp(bounds, axis=0).max())


@pytest.mark.parametrize("file", ["Box.glb", "BoxSpecGloss/Box.gltf", "BoxDraco/Box.gltf"])
def test_factors_are_linear(file):
    mesh = read_mesh(SAMPLES / file)
    np.testing.assert_allclose(mesh.albedo(np.array([0]), np.full((1, 3), 1 / 3)), [[0.8, 0, 0]], atol=1e-6)


@pytest.mark.parametrize("file", ["NegativeScaleTest.glb", "BoxDraco/Box.gltf", "Fox.glb"])
def test_winding_agrees_with_normals(file):
    mesh = read_mesh(SAMPLES / file)
    assert ((area_vectors(mesh.vertices, mesh.faces) * mesh.normals[mesh.faces].sum(1)).sum(1) >= 0).all()


def test_strips_and_fans_wind_one_way():
    mesh = read_mesh(SAMPLES / "MeshPrimitiveModes/MeshPrimitiveModes.gltf")
    assert (area_vectors(mesh.vertices, mesh.faces)[:, 2] > 0).all()
