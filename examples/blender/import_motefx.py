"""Loads a motefx PLY sequence and its camera into Blender 3.4 or later, as spheres that follow the frame.

    motefx play shot.json --space world --columns all -o 'dust%04d.ply'
    blender --python import_motefx.py -- dust%04d.ply

Every column becomes an attribute, for geometry nodes and shaders to use.
"""
import json
import os
import re
import sys

import bpy
import numpy

TYPES = {"float": "<f4", "int": "<i4", "uchar": "u1"}


def read_ply(path):
    with open(path, "rb") as file:
        header = list(iter(file.readline, b"end_header\n"))
        columns = [line.decode().split()[1:] for line in header if line.startswith(b"property")]
        return numpy.fromfile(file, [(name, TYPES[kind]) for kind, name in columns])


def z_up(rows, x, y, z):
    return numpy.stack([rows[x], -rows[z], rows[y]], axis=1).ravel()


def fill(mesh, rows):
    mesh.clear_geometry()
    mesh.vertices.add(len(rows))
    mesh.vertices.foreach_set("co", z_up(rows, "x", "y", "z"))
    srgb = numpy.stack([rows[name] for name in ("red", "green", "blue")], axis=1) / 255
    linear = numpy.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    for name, kind, field, values in [
        ("Col", "FLOAT_COLOR", "color", numpy.column_stack([linear, rows["alpha"] / 255]).ravel()),
        ("velocity", "FLOAT_VECTOR", "vector", z_up(rows, "vx", "vy", "vz")),
        ("surface_normal", "FLOAT_VECTOR", "vector", z_up(rows, "nx", "ny", "nz")),
        ("radius", "FLOAT", "value", rows["radius"] * numpy.sqrt(rows["alpha"] / 255)),
        ("age", "FLOAT", "value", rows["age"]),
        ("id", "INT", "value", rows["id"]),
        ("body", "INT", "value", rows["body"]),
    ]:
        attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, "POINT")
        attribute.data.foreach_set(field, numpy.ascontiguousarray(values))
    mesh.update()


def make_material():
    material = bpy.data.materials.new("motefx")
    material.use_nodes = True
    tree = material.node_tree
    color = tree.nodes.new("ShaderNodeAttribute")
    color.attribute_name = "Col"
    surface = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    tree.links.new(color.outputs["Color"], surface.inputs["Base Color"])
    return material


def draw_as_spheres(particles):
    tree = bpy.data.node_groups.new("motefx", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        if hasattr(tree, "interface"):
            tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
        else:
            (tree.inputs if side == "INPUT" else tree.outputs).new("NodeSocketGeometry", "Geometry")
    start, points, paint, end, radius = map(tree.nodes.new, [
        "NodeGroupInput", "GeometryNodeMeshToPoints", "GeometryNodeSetMaterial", "NodeGroupOutput", "GeometryNodeInputRadius"])
    paint.inputs["Material"].default_value = make_material()
    tree.links.new(radius.outputs[0], points.inputs["Radius"])
    for before, after in [(start, points), (points, paint), (paint, end)]:
        tree.links.new(before.outputs[0], after.inputs[0])
    particles.modifiers.new("motefx", "NODES").node_group = tree


def import_camera(scene, pattern):
    stem = re.sub(r"[-_. ]*%\d*d[^/]*$", "", pattern)
    path = stem + ("." if os.path.basename(stem) else "") + "camera.gltf"
    with open(path) as file:
        shot = json.load(file)["scenes"][0]["extras"]
    scene.render.fps = round(shot["fps"])
    scene.render.fps_base = scene.render.fps / shot["fps"]
    scene.render.resolution_x, scene.render.resolution_y = shot["width"], shot["height"]
    # Blender 3.4's importer uses a name that NumPy 1.24 dropped.
    vars(numpy).setdefault("bool", bool)
    bpy.ops.import_scene.gltf(filepath=path)
    scene.camera = next(item for item in bpy.context.selected_objects if item.type == "CAMERA")


def import_sequence(pattern):
    scene = bpy.context.scene
    import_camera(scene, pattern)
    particles = bpy.data.objects.new("motefx", bpy.data.meshes.new("motefx"))
    scene.collection.objects.link(particles)
    draw_as_spheres(particles)

    def show_frame(scene, *_):
        if os.path.exists(pattern % scene.frame_current):
            fill(particles.data, read_ply(pattern % scene.frame_current))

    # The handler changes a mesh while a render runs.
    scene.render.use_lock_interface = True
    scene.render.engine = "CYCLES"
    scene.frame_start = 0
    bpy.app.handlers.frame_change_pre.append(show_frame)
    show_frame(scene)
    return particles


if __name__ == "__main__":
    import_sequence(os.path.abspath(sys.argv[sys.argv.index("--") + 1]))
