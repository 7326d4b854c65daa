#include "cli/baked.h"

#include "bake/page.h"
#include "base/error.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "write/file.h"
#include <string.h>

static bool write_bytes(void *file, const void *data, size_t size, mote_error *error)
{
    return mote_file_write(file, data, size, error);
}

/* Its title is its own name, less the folder and the extension. */
static bool write_page(const mote_scene *scene, const char *path, mote_file *file, mote_error *error)
{
    const char *slash = strrchr(path, '/'), *title = slash ? slash + 1 : path;
    const mote_page_desc desc = {.title = title,
                                 .title_length = (size_t)(strrchr(title, '.') - title),
                                 .script = mote_page_runtime,
                                 .script_size = mote_page_runtime_size,
                                 .compiler = mote_page_compiler,
                                 .source_drawing = mote_page_source_drawing,
                                 .riding = mote_page_riding,
                                 .webgpu = mote_page_webgpu,
                                 .webgpu_script = mote_page_webgpu_script};
    return mote_bake_page(scene, &desc, (mote_sink){write_bytes, file}, error);
}

bool mote_export_baked(const mote_script *script, const mote_request *request, mote_error *error)
{
    const char *path = request->output.path;
    const bool is_page = request->output.kind == MOTE_OUTPUT_HTML;
    if (request->given[MOTE_FLAG_AT] || request->given[MOTE_FLAG_FRAMES])
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "%s holds the whole loop; leave out --at and --frames",
                         path);
    if (is_page && !mote_page_runtime_size)
        return mote_fail(error, MOTE_ERROR_UNSUPPORTED,
                         "%s: this motefx was built without its web runtime, for lack of: %s", path,
                         mote_page_runtime);
    mote_scene *scene = mote_request_scene(script, request, 0, error);
    mote_guard_output();
    mote_file *file = scene && mote_inputs_check_output(&request->output, 0, 1, error)
                          ? mote_file_open(&script->host, path, error)
                          : NULL;
    const bool written = file && (is_page ? write_page(scene, path, file, error)
                                          : mote_bake(scene, (mote_sink){write_bytes, file}, error));
    mote_scene_destroy(scene);
    return mote_file_finish(file, written, error);
}
