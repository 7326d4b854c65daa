#include "bake/page.h"

#include "base/error.h"
#include "frame/frame.h"
#include <string.h>

/* Browsers hold no string much longer than 2^29 characters. */
#define LARGEST_PAGE_DATA 350000000

static bool write_text(mote_sink sink, const char *text, mote_error *error)
{
    return sink.write(sink.user, text, strlen(text), error);
}

typedef struct base64 {
    mote_sink sink;
    uint32_t bits, bit_count;
    size_t total;
} base64;

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static bool write_base64(void *user, const void *data, size_t size, mote_error *error)
{
    base64 *out = user;
    char text[1 << 14];
    if ((out->total += size) > LARGEST_PAGE_DATA)
        return mote_fail(error, MOTE_ERROR_LIMIT, "a page holds at most %d MB of particles; lower the count",
                         LARGEST_PAGE_DATA / 1000000);
    for (size_t i = 0, length = 0; i < size; length = 0) {
        for (; i < size && length + 2 <= sizeof text; i++) {
            out->bits = out->bits << 8 | ((const uint8_t *)data)[i];
            for (out->bit_count += 8; out->bit_count >= 6; out->bit_count -= 6)
                text[length++] = digits[out->bits >> (out->bit_count - 6) & 63];
        }
        if (!out->sink.write(out->sink.user, text, length, error))
            return false;
    }
    return true;
}

/* Zero bits fill the last digit, and = the last four. */
static bool finish_base64(base64 *out, mote_error *error)
{
    const char last[] = {digits[out->bits << (6 - out->bit_count) & 63], '=', out->bit_count == 2 ? '=' : 0,
                         0};
    return !out->bit_count || write_text(out->sink, last, error);
}

static bool write_title(mote_sink sink, const mote_page_desc *desc, mote_error *error)
{
    for (const char *at = desc->title; at < desc->title + desc->title_length; at++)
        if (!write_text(sink, *at == '<' ? "&lt;" : *at == '&' ? "&amp;" : (char[]){*at, 0}, error))
            return false;
    return true;
}

/* Ends the script element that is open, and leaves its own open. */
static bool write_module(mote_sink sink, const char *name, const char *packed, mote_error *error)
{
    return write_text(sink, "</script>\n<script type=\"application/octet-stream\" id=\"", error) &&
           write_text(sink, name, error) && write_text(sink, "\">", error) && write_text(sink, packed, error);
}

static void write_hex_color(uint32_t rgb, char *out)
{
    *out++ = '#';
    for (int shift = 0; shift < 24; shift += 8) {
        *out++ = "0123456789abcdef"[rgb >> (shift + 4) & 15];
        *out++ = "0123456789abcdef"[rgb >> shift & 15];
    }
    *out = 0;
}

/* With fewer particles any renderer will do, and a third would be much of the page. */
static bool is_worth_webgpu(const mote_scene *scene)
{
    double count = 0;
    for (uint32_t i = 0; i < scene->body_count; i++)
        count += (double)mote_scene_particle_count(scene, i) * scene->bodies[i].placement_count;
    return count >= 100000;
}

bool mote_bake_page(const mote_scene *scene, const mote_page_desc *desc, mote_sink sink, mote_error *error)
{
    const uint32_t rgb = scene->options.background.rgb[0];
    char color[16] = "transparent", middle[400];
    if (scene->options.background.count)
        write_hex_color(rgb, color);
    mote_format(
        middle, sizeof middle,
        "</title>\n<style>html{background:%s}mote-scene{position:fixed;inset:0;width:100%%;height:100%%}"
        "</style>\n<mote-scene background=\"%s\"></mote-scene>\n"
        "<script type=\"application/octet-stream\" id=\"scene\">",
        color, color);
    base64 data = {.sink = sink};
    return write_text(sink,
                      "<!doctype html>\n<meta charset=\"utf-8\">\n"
                      "<meta name=\"viewport\" content=\"width=device-width\">\n"
                      "<link rel=\"icon\" href=\"data:,\">\n<title>",
                      error) &&
           write_title(sink, desc, error) && write_text(sink, middle, error) &&
           mote_bake(scene, (mote_sink){write_base64, &data}, error) && finish_base64(&data, error) &&
           (!scene->script->effects || write_module(sink, "compiler", desc->compiler, error)) &&
           (!mote_scene_has_models(scene) || write_module(sink, "source", desc->source_drawing, error)) &&
           (!mote_scene_has_living_shapes(scene) || write_module(sink, "riding", desc->riding, error)) &&
           (!is_worth_webgpu(scene) || (write_module(sink, "webgpu", desc->webgpu, error) &&
                                        write_module(sink, "webgpu-script", desc->webgpu_script, error))) &&
           write_text(sink, "</script>\n<script type=\"module\">", error) &&
           sink.write(sink.user, desc->script, desc->script_size, error) &&
           write_text(sink, "</script>\n", error);
}
