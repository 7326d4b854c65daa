/* A JSON scene, in a worker. */
#include "glue.h"
#include <string.h>

const mote_json *IMPORT(json)(const char *text, size_t size);

bool EXPORT(read_scene)(char *text)
{
    char path[MOTE_PATH_SIZE];
    mote_json_blank_extras(text);
    const mote_json *root = page_json(text, strlen(text));
    return root && mote_script_read(web.script, root, path, &web.error);
}
