/* A .mote file, in a worker. */
#include "bake/bake.h"
#include "glue.h"

bool EXPORT(read_baked_script)(const uint8_t *file, size_t size)
{
    return mote_baked_script(web.script, (mote_bytes){file, size}, &web.error);
}

bool EXPORT(read_baked_scene)(const uint8_t *file, size_t size)
{
    const mote_scene_desc limits = {.memory_limit = WEB_MEMORY_LIMIT};
    return (web.scene = mote_baked_scene(web.script, (mote_bytes){file, size}, &limits, &web.error));
}
