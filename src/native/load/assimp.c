#include "native/load/assimp.h"

#include "native/load/child.h"
#include "read/reader.h"
#include <string.h>

/* These formats name textures of every kind there is, and are often passed on without. */
static bool read_converted(mote_reader *in, mote_bytes glb)
{
    in->textures_optional = true;
    return mote_read_gltf(in, glb);
}

bool mote_read_with_assimp(mote_native_platform *native, mote_bytes file, const mote_read_desc *desc,
                           mote_shape *out, mote_error *error)
{
    const char *dot = strrchr(native->path, '.');
    char options[64];
    mote_format(options, sizeof options, "%s %s %s %s",
                desc->up == MOTE_UP_AUTO && !desc->as_stored               ? "upright front"
                : desc->up == MOTE_UP_AUTO || desc->up == MOTE_UP_DECLARED ? "upright"
                                                                           : "",
                desc->part ? "names" : "",
                desc->animation || desc->pose_time != 0 || desc->clips || desc->as_stored ? "animations" : "",
                mote_read_cleans(desc) && !desc->part ? "shown" : "");
    mote_child_desc child = mote_child_defaults("Assimp", file);
    child.arguments[MOTE_HELPER_OPTIONS] = options;
    child.arguments[MOTE_HELPER_EXTENSION] = dot && !strchr(dot, '/') ? dot : "";
    child.read = desc;
    mote_bytes glb;
    return mote_run_child(&native->files, &child, &glb, error) &&
           mote_read(read_converted, glb, &native->platform, desc, out, error);
}
