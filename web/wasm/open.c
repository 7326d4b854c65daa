#include "open.h"

#include "read/archive.h"
#include "read/exif.h"
#include "read/film.h"
#include "read/ktx2/ktx2.h"
#include "read/meshopt.h"
#include "read/picture.h"
#include "read/reader.h"
#include <string.h>

typedef enum source_kind { FAILED, OTHER_FILE, PICTURE_FILE, DRAWING, TEXT, MESH, FILM } source_kind;

typedef union source {
    mote_bytes file;
    mote_image image;
    mote_mesh mesh;
} source;

source_kind IMPORT(open)(const char *name, const char *font, bool crops, bool wraps, source *out);
const mote_json *IMPORT(json)(const char *text, size_t size);
bool IMPORT(fetch)(const char *model, const char *name, mote_bytes *out);
bool IMPORT(image)(const char *model, uint32_t id, const uint8_t *file, size_t size, mote_image *out);
bool IMPORT(draco)(const char *model, uint32_t id, const uint8_t *packed, size_t size, int32_t attribute,
                   uint32_t components, mote_bytes *out);
bool IMPORT(sound)(const char *name, mote_bytes *samples);
uint32_t IMPORT(film_id)(const char *name);
bool IMPORT(backdrop)(bool *is_dark);
void IMPORT(warn)(void *user, const char *message);

/* The id of a picture that is no model's texture. */
#define ON_ITS_OWN UINT32_MAX

typedef struct opening {
    mote_platform platform;
    const char *name; /* keys the answers that the worker keeps */
    mote_archive archive;
    const mote_entry *model; /* in the archive, if there is one */
    mote_arena scratch;
} opening;

static const mote_json *parse_json(mote_arena *arena, const char *text, size_t size, mote_error *error)
{
    (void)arena, (void)error;
    return page_json(text, size);
}

static bool fetch(void *user, const char *name, mote_resource kind, mote_bytes *out, mote_error *error)
{
    (void)kind;
    opening *job = user;
    return job->model ? mote_archive_fetch(&job->archive, job->model->name, name, out, error)
                      : page_fetch(job->name, name, out);
}

/* Browsers differ in which formats they turn by Exif, so they are shown none. */
static bool decode_image(void *user, uint32_t id, mote_bytes file, mote_arena *arena, mote_image *out,
                         mote_error *error)
{
    const opening *job = user;
    if (mote_is_ktx2(file))
        return mote_decode_ktx2(&job->platform, file, arena, out, error);
    uint8_t upright = 1, *orientation = (uint8_t *)mote_exif_find(file);
    orientation = orientation ? orientation : &upright;
    const uint8_t stored = *orientation;
    *orientation = 1;
    const bool done = page_image(job->name, id, file.data, file.size, out);
    *orientation = stored;
    return done;
}

static bool decode_draco(void *user, uint32_t id, mote_bytes packed, int32_t attribute, uint32_t components,
                         mote_arena *arena, mote_bytes *out, mote_error *error)
{
    (void)arena, (void)error;
    return page_draco(((opening *)user)->name, id, packed.data, packed.size, attribute, components, out);
}

static void start_opening(opening *job, const char *name)
{
    *job = (opening){{job, parse_json, fetch, decode_image, decode_draco, mote_decode_meshopt, web_decompress,
                      web_list_zip, .unzip = web_unzip},
                     name,
                     .scratch.host = &web.host};
}

static bool read_model(opening *job, const char *path, mote_bytes file, const mote_read_desc *desc,
                       mote_shape *out);

static bool read_from_zip(opening *job, mote_bytes zip, mote_read_desc desc, mote_shape *out)
{
    mote_bytes file;
    if (!mote_archive_open(&job->platform, &job->scratch, zip, &job->archive, &web.error) ||
        !(job->model = mote_archive_model(&job->archive, "", &desc, &web.error)) ||
        !mote_archive_unpack(&job->archive, job->model, &file, &web.error))
        return false;
    const size_t size = strlen(job->name) + strlen(job->model->name) + 2;
    char *name = mote_arena_alloc(&job->scratch, size, 1, &web.error);
    if (!name)
        return false;
    mote_format(name, size, "%s/%s", job->name, job->model->name);
    job->name = name;
    return read_model(job, job->model->name, file, &desc, out) ||
           mote_fail_in(&web.error, "%s", job->model->name);
}

static bool starts_with(mote_bytes file, const char *start)
{
    return file.size >= strlen(start) && memcmp(file.data, start, strlen(start)) == 0;
}

static bool read_model(opening *job, const char *path, mote_bytes file, const mote_read_desc *desc,
                       mote_shape *out)
{
    if (!file.size)
        return mote_fail(&web.error, MOTE_ERROR_TRUNCATED, "the file is empty");
    /* Asking mote_find_format would fetch the other readers. A SPLAT file may start with anything. */
    const bool is_gltf = starts_with(file, "glTF\2") || (starts_with(file, "{") && !strstr(path, ".splat"));
    mote_read_format *format = is_gltf ? mote_read_gltf : mote_find_format(path, file);
    if (format)
        return mote_read(format, file, &job->platform, desc, out, &web.error);
    return starts_with(file, "PK\3\4") && !job->model
               ? read_from_zip(job, file, *desc, out)
               : mote_fail(
                     &web.error, MOTE_ERROR_UNSUPPORTED,
                     "a page cannot read this format; export it as GLB or PNG, or bake it with -o NAME.mote");
}

static bool decode_picture(opening *job, mote_bytes file, mote_arena *arena, mote_image *out)
{
    return decode_image(job, ON_ITS_OWN, file, arena, out, &web.error) &&
           mote_exif_turn(mote_exif_find(file), arena, out, &web.error);
}

/* Behind a transparent scene is the page. One that looks light may have a dark picture on it, so only a dark
 * one is believed. */
static bool trace_picture(const mote_image *image, mote_picture_kind kind, mote_read_desc desc,
                          mote_shape *out)
{
    bool is_on_dark = false;
    if (kind == MOTE_PICTURE && desc.background == MOTE_TONE_UNKNOWN && !page_backdrop(&is_on_dark))
        return false;
    desc.background = is_on_dark ? MOTE_TONE_DARK : desc.background;
    const bool done = mote_picture_shape(image, kind, &desc, out, &web.error);
    out->lone_tones |= out->lone_tones & MOTE_TONE_DARK ? MOTE_TONE_UNKNOWN : 0;
    return done;
}

static bool read_file(const char *name, source_kind kind, mote_bytes file, const mote_read_desc *desc,
                      mote_shape *out)
{
    opening job;
    start_opening(&job, name);
    mote_image image;
    const char *path = mote_arena_text(&job.scratch, name, strcspn(name, "?#"), &web.error);
    const bool done = kind == OTHER_FILE ? path && read_model(&job, path, file, desc, out)
                                         : decode_picture(&job, file, &job.scratch, &image) &&
                                               trace_picture(&image, MOTE_PICTURE, *desc, out);
    mote_arena_free(&job.scratch);
    return done;
}

static bool open_film(const char *name, const mote_image *first, const mote_read_desc *desc, mote_shape *out)
{
    const mote_film head = {
        .width = first->width, .height = first->height, .frame_count = 1, .id = page_film_id(name)};
    mote_film *film = web_allocate(mote_film_size(&head));
    if (!film)
        return false;
    *film = head;
    memcpy(mote_film_frame(film, 0), first->pixels, mote_film_size(film) - sizeof *film);
    return mote_film_shape(film, desc, out, &web.error);
}

bool web_open_shape(const char *name, const mote_read_desc *desc, mote_shape *out)
{
    mote_read_desc own = *desc;
    own.warn = page_warn;
    source found = {.mesh = {0}};
    const source_kind kind = page_open(name, desc->font, true, desc->cleanup == MOTE_CLEANUP_AUTO, &found);
    if (kind == MESH)
        out->mesh = found.mesh;
    if (kind == FILM)
        return open_film(name, &found.image, desc, out);
    if (kind == MESH || kind == FAILED)
        return kind;
    const bool is_file = kind == OTHER_FILE || kind == PICTURE_FILE;
    const bool done =
        is_file ? read_file(name, kind, found.file, &own, out)
                : trace_picture(&found.image, kind == TEXT ? MOTE_PICTURE_OF_TEXT : MOTE_PICTURE, own, out);
    mote_free(&web.host, is_file ? found.file.data : found.image.pixels);
    return done;
}

bool web_open_image(const char *name, mote_arena *arena, mote_image *out)
{
    opening job;
    start_opening(&job, name);
    source found = {.mesh = {0}};
    const source_kind kind = page_open(name, NULL, false, false, &found);
    *out = found.image;
    if (kind == OTHER_FILE || kind == MESH)
        return mote_fail(&web.error, MOTE_ERROR_FORMAT, "this is not a picture");
    return kind == PICTURE_FILE ? decode_picture(&job, found.file, arena, out) : kind != FAILED;
}

bool web_open_sound(const char *name, mote_sound *out)
{
    mote_bytes samples;
    if (!page_sound(name, &samples))
        return false;
    *out = (mote_sound){.samples = (const void *)samples.data,
                        .frame_count = samples.size / sizeof(float),
                        .channels = 1,
                        .rate = 48000};
    return true;
}

bool web_open_text(const char *name, mote_bytes *out)
{
    source found = {.mesh = {0}};
    const source_kind kind = page_open(name, NULL, false, false, &found);
    *out = found.file;
    return kind == OTHER_FILE ||
           (kind != FAILED && mote_fail(&web.error, MOTE_ERROR_FORMAT, "this is not text"));
}
