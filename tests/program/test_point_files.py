"""Files of points as other programs write them."""
import shutil
import warnings

import meshio
import motes
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPolyData, vtkTable
from vtkmodules.vtkIOCore import vtkDelimitedTextWriter
from vtkmodules.vtkIOPLY import vtkPLYWriter

NAMES = ["x", "y", "z", "vx", "vy", "vz", "mass"]
DATA = np.array([[0.5, -1.25, 1200, 4, 5, 6, 7], [0, 1, 2, -0.125, 0, 0, 0.25], [3, 2, 1, 0, 8, 0, 2]])
SCENE = '[[system]]\n{}\n[[system.generator]]\ntype = "points"\nfile = "{}"\n'


@pytest.fixture
def table(tmp_path):
    return tmp_path / "points.txt"


def load(path, keys=""):
    """The generator, and the notes on it."""
    (path.parent / "s.toml").write_text(SCENE.format("", path.name) + keys)
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        return motes.load(path.parent / "s.toml").systems[0].generators[0], [str(note.message) for note in notes]


def numbers(points):
    return np.column_stack([part for part in (points.positions, points.velocities, points.masses) if part is not None])


@pytest.mark.parametrize("delimiter", [" ", ",", "\t", ";", ", "])
@pytest.mark.parametrize("style", ["%.18e", "%g", "%12.4f"])
def test_numpy(table, delimiter, style):
    units = [f"{name} [{unit}]" for name, unit in zip(NAMES, ["m"] * 3 + ["m / s"] * 3 + ["kg"])]
    for header in (" ".join(NAMES), ", ".join(NAMES), "Run 3 of 5\n" + delimiter.join(units)):
        for comments in ("# ", ""):
            np.savetxt(table, DATA, style, delimiter, header=header, comments=comments)
            points, notes = load(table)
            assert np.array_equal(numbers(points), DATA) and not notes, table.read_text()
    np.savetxt(table, DATA[:, :3], style, delimiter, footer="done")
    assert np.array_equal(numbers(load(table)[0]), DATA[:, :3])
    np.savetxt(table, DATA, style, delimiter)
    with pytest.raises(motes.InputError, match="the key 'columns'"):
        load(table)
    assert np.array_equal(numbers(load(table, f"columns = {NAMES}")[0]), DATA)


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("options", [{}, {"sep": " "}, {"sep": "\t", "decimal": ","}, {"sep": ";", "decimal": ","},
                                     {"decimal": ","}, {"quoting": 1}, {"na_rep": "NA", "encoding": "utf-8-sig"},
                                     {"index_label": False}], ids=str)
def test_pandas(table, index, options):
    for data, names in ((DATA, NAMES), (DATA[:, :3], None)):
        for gap in (None, (0, 0), (1, 1), (0, -1), (2, -1)):
            frame = pd.DataFrame(data.copy(), columns=names)
            if gap:
                frame.iloc[gap] = np.nan
            frame.to_csv(table, index=index, **options)
            points, notes = load(table)
            assert np.array_equal(numbers(points), frame.dropna()), table.read_text()
            assert any("Left out 1 row" in note for note in notes) == bool(gap), table.read_text()


def test_pandas_with_labels_and_as_a_printed_table(table):
    frame = pd.DataFrame(DATA, columns=NAMES, index=pd.Index(["Sun", "Halley's, \"1P\"", "#3"], name="name"))
    for text in (frame[:2].to_csv(), frame[:2].to_csv(sep=" "), frame[:2].reset_index(drop=True).to_string()):
        table.write_text(text)
        assert np.array_equal(numbers(load(table)[0]), DATA[:2]), text
    pd.DataFrame(DATA[:, :3]).to_csv(table, header=False)
    assert np.array_equal(numbers(load(table)[0]), DATA[:, :3])


def vtk_array(name, values):
    array = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    array.SetName(name)
    return array


def test_vtk(table):
    columns = vtkTable()
    for name, values in (("Velocity", DATA[:, 3:6]), ("mass", DATA[:, 6]), ("Points", DATA[:, :3])):
        columns.AddColumn(vtk_array(name, values))
    writer = vtkDelimitedTextWriter()
    writer.SetInputData(columns)
    writer.SetFileName(str(table))
    writer.Write()
    assert np.array_equal(numbers(load(table)[0]), DATA)

    cloud, colors = vtkPolyData(), np.uint8([[255, 0, 51]] * 3)
    cloud.SetPoints(vtkPoints())
    cloud.GetPoints().SetData(vtk_array("Points", DATA[:, :3]))
    cloud.GetPointData().AddArray(vtk_array("RGB", colors))
    writer = vtkPLYWriter()
    writer.SetInputData(cloud)
    writer.SetArrayName("RGB")
    writer.SetFileName(str(table.with_suffix(".ply")))
    for choose_format in (writer.SetFileTypeToASCII, writer.SetFileTypeToBinary):
        choose_format()
        writer.Write()
        points, notes = load(table.with_suffix(".ply"))
        assert np.array_equal(points.positions, DATA[:, :3]) and np.array_equal(points.colors, colors / 255)
        assert not notes


@pytest.mark.parametrize("binary", [True, False])
def test_meshio(tmp_path, binary):
    extras = {"id": np.arange(3), **dict(zip(NAMES[3:], DATA.T[3:])), "diameter": np.array([1.0, 2, 3])}
    meshio.Mesh(DATA[:, :3], [("triangle", np.int32([[0, 1, 2]]))], extras).write(tmp_path / "a.ply", binary=binary)
    points, notes = load(tmp_path / "a.ply")
    assert np.array_equal(numbers(points), DATA) and points.sizes.tolist() == [0.5, 1, 1.5] and not notes


def test_check_accounts_for_the_file_and_run_tells_only_of_surprises(cli, table):
    table.write_text("id,x,y,m,charge\n0,1,2,3,4\n1,nan,2,3,4\n")
    load(table)
    assert ("1 at the start\n    Used x, y, 'm' as mass.\n    Ignored 'id', 'charge'.\n    Left out 1 row"
            in cli("check", "s.toml").stdout)
    notes = cli("run", "s.toml", "--steps", 1, "--out", "out.csv").stderr
    assert "points.txt: Ignored 'charge'." in notes and "points.txt: Left out 1 row" in notes
    shutil.copy(table.with_name("out.csv"), table)
    assert cli("run", "s.toml", "--steps", 1, "--out", "-").stderr == ""


@pytest.mark.parametrize("copy", ["t.toml", "a/t.toml", "a/b/t.toml"])
def test_a_scene_printed_as_toml_opens_from_any_folder(cli, rows, tmp_path, copy):
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "a/cloud.csv").write_text("1,2,3\n")
    Image.new("RGBA", (2, 2)).save(tmp_path / "a/sheet.png")
    (tmp_path / "a/s.toml").write_text(SCENE.format('sprite = "sheet.png"', "cloud.csv"))
    (tmp_path / copy).write_text(cli("check", "a/s.toml", "--toml").stdout)
    assert rows(copy, "--steps", 0)[0]["z"] == 3


def test_lists_set_beside_a_file_take_effect_and_are_saved(table, tmp_path):
    np.savetxt(table, DATA, header=" ".join(NAMES))
    later = motes.PointsGenerator(file=table)
    later.velocities = DATA[:, :3]
    for points in (later, motes.PointsGenerator(file=table, velocities=DATA[:, :3])):
        motes.Scene(motes.System(points)).save(tmp_path / "s.toml")
        assert np.array_equal(motes.Simulation(motes.load(tmp_path / "s.toml")).velocities(), DATA[:, :3])


def test_python_rereads_for_new_columns_and_warns(table):
    table.write_text("x,y,r,size\n1,2,3,4\n")
    with pytest.warns(UserWarning, match="Ignored 'r'"):
        points = motes.PointsGenerator(file=table)
    points.columns = ["y", "x", "mass", "radius"]
    assert numbers(points).tolist() == [[2, 1, 0, 3]] and points.sizes.tolist() == [4]
    points = motes.PointsGenerator(size=0.05, positions=[[7, 8, 9]], file=table, columns=points.columns)
    assert numbers(points).tolist() == [[7, 8, 9, 3]] and points.sizes is None


def test_the_viewer_tells_of_a_file_and_rereads_it_for_new_columns(open_window, table):
    table.write_text("x,y,u\n1,2,3\n4,5,nan\nnan,0,0\n")
    load(table)
    window = open_window("s.toml", "--paused")
    window.wait(lambda state: "Ignored 'u'" in state["notice"] and "Left out 1 row" in state["notice"])
    window.click("Edit")
    window.click("system0/generator0/header")
    window.enter("system0/generator0/columns", "x,y,z")
    window.wait(lambda state: "Left out 2 rows" in state["notice"] and state["particles"] == 1)
