"""Run by blender.sh, inside Blender: imports the sequence, and renders frames of it to compare."""
import os
import sys

import bpy
import numpy

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.join(os.path.dirname(__file__), "../../examples/blender"))
from import_motefx import import_sequence

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene

stock_import = bpy.ops.wm.ply_import if bpy.app.version >= (3, 6) else bpy.ops.import_mesh.ply
stock_import(filepath="dust0000.ply")
assert len(bpy.context.object.data.vertices) == 40000
bpy.data.objects.remove(bpy.context.object)

import_sequence(os.path.abspath("dust%04d.ply"))
scene.world = bpy.data.worlds.new("white")
scene.world.color = (1, 1, 1)
scene.render.film_transparent = True
scene.view_settings.view_transform = "Standard"
scene.cycles.samples = 16
scene.cycles.use_denoising = False


def pixels(path):
    return numpy.array(bpy.data.images.load(os.path.abspath(path)).pixels).reshape(-1, 4)


for frame in (1, 6):
    scene.frame_set(frame)
    scene.render.filepath = os.path.abspath(f"blender{frame}.png")
    bpy.ops.render.render(write_still=True)
    theirs, ours = pixels(f"blender{frame}.png"), pixels(f"ours{frame}.png")
    likeness = numpy.corrcoef(theirs[:, 3], ours[:, 3])[0, 1]
    hue = numpy.corrcoef(*[image[:, 3] * (image[:, 0] - image[:, 2]) for image in (theirs, ours)])[0, 1]
    print(f"frame {frame}: coverage correlates by {likeness:.3f}, and red less blue by {hue:.3f}")
    assert likeness > 0.9 and hue > 0.85
