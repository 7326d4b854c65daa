#include "cli/baked.h"

#include "bake/bake.h"
#include "base/error.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "frame/frame.h"
#include "write/file.h"
#include <stdio.h>
#include <string.h>

/* Browsers hold no string much longer than 2^29 characters. */
#define LARGEST_PAGE_DATA 350000000

static bool write_bytes(void *file, const void *data, size_t size, mote_error *error)
{
    return mote_file_write(file, data, size, error);
}

static bool write_text(mote_file *file, const char *text, mote_error *error)
{
    return mote_file_write(file, text, strlen(text), error);
}

typedef struct base64 {
    mote_file *file;
    uint32_t bits, bit_count;
    size_t total;
} base64;

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static bool write_base64(void *user, const void *data, size_t size, mote_error *error)
{
    base64 *out = user;
    char text[1 << 14];
    if ((out->total += size) > LARGEST_PAGE_DATA)
        return mote_fail(error, MOTE_ERROR_LIMIT, "a page holds at most %d MB of particles; lower -n",
                         LARGEST_PAGE_DATA / 1000000);
    for (size_t i = 0, length = 0; i < size; length = 0) {
        for (; i < size && length + 2 <= sizeof text; i++) {
            out->bits = out->bits << 8 | ((const uint8_t *)data)[i];
            for (out->bit_count += 8; out->bit_count >= 6; out->bit_count -= 6)
                text[length++] = digits[out->bits >> (out->bit_count - 6) & 63];
        }
        if (!mote_file_write(out->file, text, length, error))
            return false;
    }
    return true;
}

/* Zero bits fill the last digit, and = the last four. */
static bool finish_base64(base64 *out, mote_error *error)
{
    const char last[] = {digits[out->bits << (6 - out->bit_count) & 63], '=', out->bit_count == 2 ? '=' : 0,
                         0};
    return !out->bit_count || write_text(out->file, last, error);
}

/* The page's own name, less its folder and extension. */
static bool write_title(mote_file *file, const char *path, mote_error *error)
{
    const char *slash = strrchr(path, '/'), *end = strrchr(path, '.');
    for (const char *at = slash ? slash + 1 : path; at < end; at++)
        if (!write_text(file, *at == '<' ? "&lt;" : *at == '&' ? "&amp;" : (char[]){*at, 0}, error))
            return false;
    return true;
}

/* Ends the script element that is open, and leaves its own open. */
static bool write_module(mote_file *file, const char *name, const char *packed, mote_error *error)
{
    return write_text(file, "</script>\n<script type=\"application/octet-stream\" id=\"", error) &&
           write_text(file, name, error) && write_text(file, "\">", error) && write_text(file, packed, error);
}

static bool write_page(const mote_scene *scene, const char *path, mote_file *file, mote_error *error)
{
    const uint32_t rgb = scene->options.background.rgb[0];
    char color[16] = "transparent", middle[400];
    if (scene->options.background.count)
        snprintf(color, sizeof color, "#%02x%02x%02x", rgb & 255, rgb >> 8 & 255, rgb >> 16 & 255);
    snprintf(middle, sizeof middle,
             "</title>\n<style>html{background:%s}mote-scene{position:fixed;inset:0;width:100%%;height:100%%}"
             "</style>\n<mote-scene background=\"%s\"></mote-scene>\n"
             "<script type=\"application/octet-stream\" id=\"scene\">",
             color, color);
    base64 data = {.file = file};
    return write_text(file,
                      "<!doctype html>\n<meta charset=\"utf-8\">\n"
                      "<meta name=\"viewport\" content=\"width=device-width\">\n"
                      "<link rel=\"icon\" href=\"data:,\">\n<title>",
                      error) &&
           write_title(file, path, error) && write_text(file, middle, error) &&
           mote_bake(scene, (mote_sink){write_base64, &data}, error) && finish_base64(&data, error) &&
           (!scene->script->effects || write_module(file, "compiler", mote_page_compiler, error)) &&
           (!mote_scene_has_models(scene) || write_module(file, "source", mote_page_source_drawing, error)) &&
           write_text(file, "</script>\n<script type=\"module\">", error) &&
           mote_file_write(file, mote_page_runtime, mote_page_runtime_size, error) &&
           write_text(file, "</script>\n", error);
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
