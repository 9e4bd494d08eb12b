import json
import os
import pickle
import struct
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from helpers import assert_closed, surface_colours, welded
from pxr import Gf, Usd, UsdGeom, UsdPhysics, UsdShade, UsdValidation

from textfield3d.export import usdz


@pytest.fixture(scope="module")
def full(model):
    options = {"size": 0.9, "lods": 3, "collider": True, "collider_parts": 6, "mass": 7, "friction": 0.4}
    return model.generate('a red chair, "ça" @椅子@', seed=0, faces=2000, texture_size=256, **options)


@pytest.fixture(scope="module")
def plain(full):
    return replace(full, lods=(), request=replace(full.request, lods=1, collider=False))


@pytest.fixture(params=["plain", "full"])
def saved(request, tmp_path):
    asset = request.getfixturevalue(request.param)
    return asset, asset.save(tmp_path / "my é chair.usdz")


def solid(prim):
    shape = UsdGeom.Mesh(prim)
    assert set(shape.GetFaceVertexCountsAttr().Get()) == {3}
    points, faces = np.array(shape.GetPointsAttr().Get()), np.array(shape.GetFaceVertexIndicesAttr().Get())
    found = assert_closed(points, faces.reshape(-1, 3))
    assert len(found.vertices) == len(points)
    assert np.array(shape.GetExtentAttr().Get()) == pytest.approx(found.bounds)
    return found


def test_usds_validators_find_nothing(saved):
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    assert any("UsdzPackage" in validator.GetMetadata().name for validator in validators)
    errors = UsdValidation.ValidationContext(validators).Validate(Usd.Stage.Open(str(saved[1])))
    assert [error.GetErrorAsString() for error in errors] == []


def test_the_package_is_stored_and_aligned(saved):
    data = saved[1].read_bytes()
    with zipfile.ZipFile(saved[1]) as archive:
        assert archive.namelist()[0].endswith(".usdc")
        for entry in archive.infolist():
            assert entry.compress_type == zipfile.ZIP_STORED
            assert (entry.header_offset + 30 + sum(struct.unpack_from("<HH", data, entry.header_offset + 26))) % 64 == 0


def test_it_follows_the_conventions(saved):
    asset, stage = saved[0], Usd.Stage.Open(str(saved[1]))
    root = stage.GetDefaultPrim()
    assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage)) == ("Y", 1)
    assert (root.GetName(), Usd.ModelAPI(root).GetKind()) == (asset.name, "component")
    assert root.HasAPI(UsdPhysics.RigidBodyAPI) == asset.request.collider
    assert json.loads(stage.GetRootLayer().customLayerData["textfield3d"]) == asset.record

    visual = root.GetChild("Visual")
    assert solid(visual).bounds == pytest.approx(asset.mesh.bounds)
    assert UsdGeom.Mesh(visual).GetSubdivisionSchemeAttr().Get() == "none"
    surface = UsdShade.MaterialBindingAPI(visual).ComputeBoundMaterial()[0].ComputeSurfaceSource()[0]
    assert surface.GetShaderId() == "UsdPreviewSurface"
    assert [surface.GetInput(name).Get() for name in ("metallic", "roughness")] == pytest.approx([0, 0.85])
    texture = surface.GetInput("diffuseColor").GetConnectedSource()[0]
    assert texture.GetInput("sourceColorSpace").Get() == "sRGB"
    assert texture.GetInput("file").Get().resolvedPath.endswith("_albedo.png]")
    uvs = np.array(UsdGeom.PrimvarsAPI(visual).GetPrimvar("st").ComputeFlattened())
    assert 1 - uvs[:, 1] == pytest.approx(asset.mesh.uvs[asset.mesh.faces.ravel(), 1], abs=1e-6)


def test_the_visual_is_read_back(saved):
    mesh, stored = saved[0].mesh, usdz.read_visual(saved[1])
    assert np.array_equal(stored.normals, mesh.normals[mesh.faces.ravel()])
    for found, expected in zip(surface_colours(stored), surface_colours(mesh), strict=True):
        assert found == pytest.approx(expected, abs=1e-3)


def test_levels_are_variants(full, tmp_path):
    stage = Usd.Stage.Open(str(full.save(tmp_path / "chair.usdz")))
    stage.SetEditTarget(stage.GetSessionLayer())
    root = stage.GetDefaultPrim()
    variants = root.GetVariantSet("LOD")
    assert variants.GetVariantSelection() == "LOD0"
    for name, mesh in zip(variants.GetVariantNames(), (full.mesh, *full.lods), strict=True):
        variants.SetVariantSelection(name)
        assert len(solid(root.GetChild("Visual")).faces) == len(mesh.faces)
        assert name in root.GetPrimAtPath("Material/Texture").GetAttribute("inputs:file").Get().resolvedPath


def test_usds_physics_parser_finds_one_body_with_its_hulls(full, tmp_path):
    stage = Usd.Stage.Open(str(full.save(tmp_path / "chair.usdz")))
    root = stage.GetDefaultPrim()
    parsed = UsdPhysics.UsdPhysicsLoadStageFromPrimRange(stage, [root.GetPath()])
    (body,) = parsed[UsdPhysics.ObjectType.RigidBody][1]
    (material,) = parsed[UsdPhysics.ObjectType.RigidBodyMaterial][1]
    assert (material.staticFriction, material.dynamicFriction) == pytest.approx((0.4, 0.4))
    assert len(body.collisions) == len(full.collision_parts) > 1
    for path, shape in zip(*parsed[UsdPhysics.ObjectType.MeshShape], strict=True):
        assert (shape.approximation, list(shape.materials)) == ("convexHull", [material.primPath])
        assert UsdGeom.Imageable(stage.GetPrimAtPath(path)).ComputePurpose() == "guide"
        hull = solid(stage.GetPrimAtPath(path))
        assert hull.volume == pytest.approx(hull.convex_hull.volume, rel=1e-4)

    true, mass = welded(full.mesh.vertices, full.mesh.faces), UsdPhysics.MassAPI(root)
    true.density = 7 / true.volume
    axes = np.array(Gf.Matrix3d(Gf.Rotation(mass.GetPrincipalAxesAttr().Get())))  # as rows
    assert mass.GetMassAttr().Get() == 7
    assert np.array(mass.GetCenterOfMassAttr().Get()) == pytest.approx(true.center_mass, abs=1e-6)
    assert axes.T * mass.GetDiagonalInertiaAttr().Get() @ axes == pytest.approx(true.moment_inertia, abs=1e-5)


def test_another_process_in_another_time_zone_writes_the_same_bytes(full):
    script = "import pickle, sys; sys.stdout.buffer.write(pickle.load(sys.stdin.buffer).download('usdz').data)"
    environment = os.environ | {"TZ": "JST-9", "PXR_WORK_THREAD_LIMIT": "3"}
    other = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps(replace(full)), stdout=subprocess.PIPE, env=environment
    )
    assert other.stdout == full.download("usdz").data
