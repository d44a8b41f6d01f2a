"""Other programs read our files back."""
import base64
import json
import re
import subprocess
from xml.etree import ElementTree

import meshio
import numpy as np
import pytest
from PIL import Image
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOPLY import vtkPLYReader
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

SCENE = """
[[system]]
[[system.generator]]
type = "hose"
rate = 30
velocity_randomness = 1
lifespan = 2
color = [1, 0, 0]
dead_color = [0, 0, 1]
[[system]]
[[system.generator]]
type = "chain"
resolution = 3
pinned = [0]
[[system.force]]
type = "gravity"
"""


@pytest.fixture(autouse=True)
def base64_ends_at_padding(monkeypatch):
    """meshio counts on this to split a VTU's arrays, even in VTK's own files. Python's fix of CVE-2026-3446 ends it."""
    decode = base64.b64decode
    monkeypatch.setattr(base64, "b64decode", lambda text: decode(re.match("[^=]*=*", text)[0]))


@pytest.fixture(params=["float", "double"])
def exported(request, cli, rows, tmp_path):
    (tmp_path / "a.toml").write_text(SCENE)
    run = ["a.toml", "--until", 1, "--precision", request.param]
    for name in ("a.ply", "a.vtu"):
        cli("run", *run, "--out", name)
    table = rows(*run, "--with-color")
    kind = np.float32 if request.param == "float" else np.float64
    return lambda *keys: np.array([[row[key] for key in keys] for row in table], kind).squeeze()


def test_meshio_reads_ply_and_vtu(exported, tmp_path):
    ply, vtu = meshio.read(tmp_path / "a.ply"), meshio.read(tmp_path / "a.vtu")
    for mesh in (ply, vtu):
        assert np.array_equal(mesh.points, exported("x", "y", "z"))
        assert all(np.array_equal(mesh.point_data[key], exported(key)) for key in ("id", "age", "mass", "system"))
        assert mesh.cells_dict["line"].tolist() == [[30, 31], [31, 32]]
    assert np.array_equal(vtu.point_data["velocity"], exported("vx", "vy", "vz"))
    assert np.array_equal(ply.point_data["vy"], exported("vy"))
    assert vtu.point_data["color"][0].tolist() == [128, 0, 128]
    assert np.abs(ply.point_data["red"] - 255 * exported("r")).max() <= 0.51


def test_vtk_reads_ply_and_vtu(exported, tmp_path):
    for reader, name, cells in ((vtkPLYReader(), "a.ply", 2), (vtkXMLUnstructuredGridReader(), "a.vtu", 35)):
        reader.SetFileName(str(tmp_path / name))
        reader.Update()
        data = reader.GetOutput()
        assert np.allclose(vtk_to_numpy(data.GetPoints().GetData()), exported("x", "y", "z"), atol=1e-6)
        assert data.GetNumberOfCells() == cells
    assert np.array_equal(vtk_to_numpy(data.GetPointData().GetArray("velocity")), exported("vx", "vy", "vz"))


def test_sequences_are_numbered_and_indexed(cli, tmp_path):
    (tmp_path / "a.toml").write_text(SCENE)
    run = ["run", "a.toml", "--steps", 20, "--every", 10, "--out"]
    cli(*run, 'a&"<b>.pvd')
    frames = list(ElementTree.parse(tmp_path / 'a&"<b>.pvd').iter("DataSet"))
    assert [frame.get("timestep") for frame in frames] == ["0", "0.1", "0.2"]
    assert [len(meshio.read(tmp_path / frame.get("file")).points) for frame in frames] == [3, 6, 9]
    cli(*run, "p%s%03d.ply", "--ply-edges")
    assert b"element edge 2" in (tmp_path / "p%s002.ply").read_bytes()
    cli("render", *run[1:], "f##.png", "--size", "33x21")
    assert [Image.open(path).size for path in tmp_path.glob("f0?.png")] == [(33, 21)] * 3


@pytest.mark.parametrize("name, width, height", [("-a:b; c.mp4", 160, 90), ("a.gif", 161, 91)])
def test_ffprobe_reads_our_video(cli, tmp_path, name, width, height):
    cli("render", "fire", "--until", 1, "--fps", 20, "--size", f"{width}x{height}", f"--out={name}")
    probe = subprocess.run(["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", tmp_path / name],
                           check=True, capture_output=True)
    stream = json.loads(probe.stdout)["streams"][0]
    assert (stream["width"], stream["height"]) == (width, height)
    assert (stream["nb_read_frames"], stream["r_frame_rate"]) == ("20", "20/1")
