"""USDZ: a binary USD layer and its textures, in an uncompressed ZIP archive."""

import tempfile
import zipfile
from pathlib import Path

import numpy as np
from pxr import Gf, Kind, Sdf, Usd, UsdGeom, UsdPhysics, UsdShade, Vt
from scipy.spatial.transform import Rotation

from textfield3d.export.archive import encode_zip
from textfield3d.export.inertia import inertia
from textfield3d.export.prop import ROUGHNESS, Files, Prop
from textfield3d.geometry.mesh import Mesh, Texture
from textfield3d.geometry.sidecars import decode_texture, flipped_uvs
from textfield3d.pictures import encode_png

_Type = Sdf.ValueTypeNames


def encode(prop: Prop, stem: str) -> Files:
    stage = Usd.Stage.CreateInMemory()
    UsdGeom.SetStageUpAxis(stage, UsdGeom.Tokens.y)
    UsdGeom.SetStageMetersPerUnit(stage, 1)
    # As JSON, since USD has no type for some of its values.
    stage.GetRootLayer().customLayerData = {"creator": "TextField3D", "textfield3d": prop.record_line}
    root = UsdGeom.Xform.Define(stage, f"/{prop.name}").GetPrim()
    stage.SetDefaultPrim(root)
    Usd.ModelAPI(root).SetKind(Kind.Tokens.component)

    pictures = {f"textures/{name}_albedo.png": mesh for name, mesh in zip(prop.level_names, prop.levels, strict=True)}
    if len(pictures) == 1:
        _add_visual(root, *next(iter(pictures.items())))
    else:
        variants = root.GetVariantSets().AddVariantSet("LOD")
        for level, (picture, mesh) in enumerate(pictures.items()):
            variants.AddVariant(f"LOD{level}")
            variants.SetVariantSelection(f"LOD{level}")
            with variants.GetVariantEditContext():
                _add_visual(root, picture, mesh)
        variants.SetVariantSelection("LOD0")
    if prop.hulls:
        _add_physics(root, prop)

    with tempfile.TemporaryDirectory() as folder:  # USD writes its binary form only to a file.
        layer = Path(folder, f"{prop.name}.usdc")
        stage.GetRootLayer().Export(str(layer))
        files = {layer.name: layer.read_bytes()}
    return Files(encode_zip(files | {name: encode_png(mesh.textures[0].pixels) for name, mesh in pictures.items()}), {})


def read_visual(path: Path) -> Mesh:
    stage = Usd.Stage.Open(str(path))
    root = stage.GetDefaultPrim()
    shape = UsdGeom.Mesh(root.GetChild("Visual"))
    normals, uvs = (np.array(UsdGeom.PrimvarsAPI(shape).GetPrimvar(n).ComputeFlattened()) for n in ("normals", "st"))
    corners = np.array(shape.GetPointsAttr().Get())[np.array(shape.GetFaceVertexIndicesAttr().Get())]
    picture = UsdShade.Shader(root.GetPrimAtPath("Material/Texture")).GetInput("file").Get().path
    with zipfile.ZipFile(path) as archive, archive.open(picture) as file:
        texture = Texture(decode_texture(file), ("clamp", "clamp"))
    faces = np.arange(len(corners)).reshape(-1, 3)
    return Mesh.create(corners, faces, normals=normals, uvs=flipped_uvs(uvs), texture=texture)


def _add_shape(parent: Usd.Prim, name: str, mesh: Mesh) -> UsdGeom.Mesh:
    """Points are shared across seams and creases, so the mesh is closed as it is read."""
    points, faces = mesh.welded()
    shape = UsdGeom.Mesh.Define(parent.GetStage(), parent.GetPath().AppendChild(name))
    shape.CreatePointsAttr(points.astype(np.float32))
    shape.CreateFaceVertexCountsAttr(np.full(len(faces), 3, np.int32))
    shape.CreateFaceVertexIndicesAttr(faces.ravel().astype(np.int32))
    shape.CreateExtentAttr(mesh.bounds.astype(np.float32))
    shape.CreateSubdivisionSchemeAttr(UsdGeom.Tokens.none)
    return shape


def _add_visual(root: Usd.Prim, picture: str, mesh: Mesh) -> None:
    shape, corners = _add_shape(root, "Visual", mesh), Vt.IntArray.FromNumpy(mesh.faces.ravel().astype(np.int32))
    for name, kind, values in (
        ("normals", _Type.Normal3fArray, np.ascontiguousarray(mesh.normals)),
        ("st", _Type.TexCoord2fArray, flipped_uvs(mesh.uvs).astype(np.float32)),
    ):
        primvar = UsdGeom.PrimvarsAPI(shape).CreatePrimvar(name, kind, UsdGeom.Tokens.faceVarying)
        primvar.Set(values)
        primvar.SetIndices(corners)
    UsdShade.MaterialBindingAPI.Apply(shape.GetPrim()).Bind(_add_material(root, picture))


def _add_material(root: Usd.Prim, picture: str) -> UsdShade.Material:
    material = UsdShade.Material.Define(root.GetStage(), root.GetPath().AppendChild("Material"))

    def shader(name: str, kind: str, **inputs: tuple[Sdf.ValueTypeName, object]) -> UsdShade.Shader:
        made = UsdShade.Shader.Define(root.GetStage(), material.GetPath().AppendChild(name))
        made.CreateIdAttr(kind)
        for key, (value_type, value) in inputs.items():
            made.CreateInput(key, value_type).Set(value)
        return made

    reader = shader("Coordinates", "UsdPrimvarReader_float2", varname=(_Type.String, "st"))
    clamp, srgb = (_Type.Token, "clamp"), (_Type.Token, "sRGB")
    texture = shader(
        "Texture", "UsdUVTexture", file=(_Type.Asset, picture), sourceColorSpace=srgb, wrapS=clamp, wrapT=clamp
    )
    surface = shader("Surface", "UsdPreviewSurface", roughness=(_Type.Float, ROUGHNESS), metallic=(_Type.Float, 0.0))
    texture.CreateInput("st", _Type.Float2).ConnectToSource(reader.CreateOutput("result", _Type.Float2))
    surface.CreateInput("diffuseColor", _Type.Color3f).ConnectToSource(texture.CreateOutput("rgb", _Type.Float3))
    material.CreateSurfaceOutput().ConnectToSource(surface.CreateOutput("surface", _Type.Token))
    return material


def _add_physics(root: Usd.Prim, prop: Prop) -> None:
    stage = root.GetStage()
    UsdPhysics.SetStageKilogramsPerUnit(stage, 1)
    UsdPhysics.RigidBodyAPI.Apply(root)
    mass, centre, tensor = inertia(prop.levels[0], prop.density, prop.mass)
    moments, axes = np.linalg.eigh(tensor)
    x, y, z, w = Rotation.from_matrix(axes * np.sign(np.linalg.det(axes))).as_quat()
    body = UsdPhysics.MassAPI.Apply(root)
    body.CreateMassAttr(mass)
    body.CreateCenterOfMassAttr(Gf.Vec3f(*centre))
    body.CreateDiagonalInertiaAttr(Gf.Vec3f(*moments))
    body.CreatePrincipalAxesAttr(Gf.Quatf(w, x, y, z))

    material = UsdShade.Material.Define(stage, root.GetPath().AppendChild("PhysicsMaterial"))
    contact = UsdPhysics.MaterialAPI.Apply(material.GetPrim())
    contact.CreateStaticFrictionAttr(prop.friction)
    contact.CreateDynamicFrictionAttr(prop.friction)
    for number, hull in enumerate(prop.hulls):
        shape = _add_shape(root, f"Hull{number:02}", hull)
        shape.CreatePurposeAttr(UsdGeom.Tokens.guide)
        UsdPhysics.CollisionAPI.Apply(shape.GetPrim())
        UsdPhysics.MeshCollisionAPI.Apply(shape.GetPrim()).CreateApproximationAttr(UsdPhysics.Tokens.convexHull)
        UsdShade.MaterialBindingAPI.Apply(shape.GetPrim()).Bind(material, materialPurpose="physics")
