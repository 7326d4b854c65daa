/* A JSON scene, in a worker. */
#include "glue.h"

bool EXPORT(read_scene)(const mote_json *root)
{
    char path[MOTE_PATH_SIZE];
    return mote_script_read(web.script, root, path, &web.error);
}
