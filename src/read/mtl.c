/* Wavefront material files. */
#include "read/obj.h"
#include "read/texture.h"

enum { MAX_FILES = 256 };

struct obj_library {
    mote_reader *in;
    mote_text files[MAX_FILES], folders[MAX_FILES];
    size_t file_count, material_count, slot_count;
    obj_material *slots; /* a hash table by name */
    obj_material *latest;
    mote_named_texture *textures;
    bool has_uvs, uses_names, warned;
};

static bool same_text(mote_text a, mote_text b)
{
    return a.end - a.at == b.end - b.at && memcmp(a.at, b.at, (size_t)(a.end - a.at)) == 0;
}

static mote_text unquoted(mote_text name)
{
    name = mote_trimmed(name);
    const bool quoted = name.end - name.at >= 2 && *name.at == '"' && name.end[-1] == '"';
    return quoted ? (mote_text){name.at + 1, name.end - 1} : name;
}

static bool fetch_file(obj_library *library, mote_text name)
{
    mote_reader *in = library->in;
    name = unquoted(name);
    const char *path = mote_arena_text(&in->scratch, name.at, (size_t)(name.end - name.at), in->error);
    mote_bytes file;
    if (!path || !in->platform->fetch(in->platform->user, path, MOTE_RESOURCE_MATERIAL, &file, in->error))
        return false;
    if (library->file_count == MAX_FILES)
        return mote_fail(in->error, MOTE_ERROR_LIMIT, "it has more than %d material files", MAX_FILES);
    while (name.end > name.at && name.end[-1] != '/' && name.end[-1] != '\\')
        name.end--;
    library->folders[library->file_count] = name;
    library->files[library->file_count++] = mote_text_of(file);
    return true;
}

/* The format lets the line list several files, but more often it is one name with spaces. Models are
 * often passed on without their material file, and then simply have no colour. */
static bool fetch_files(obj_library *library, mote_text names)
{
    mote_reader *in = library->in;
    if (fetch_file(library, names) || mote_reader_can_go_on(in))
        return true;
    const mote_error missing = *in->error;
    const size_t before = library->file_count;
    mote_text rest = names;
    for (int i = 0; i < 16 && in->error->kind == MOTE_ERROR_IO && mote_skip_blanks(&rest); i++) {
        const mote_text name = mote_next_word(&rest);
        if (!same_text(name, names) && !fetch_file(library, name) && mote_reader_can_go_on(in))
            return true;
    }
    if (in->error->kind != MOTE_ERROR_IO)
        return false;
    if (library->file_count == before && !in->desc->skip_color)
        mote_read_warn(in->desc, "%s", missing.message);
    return true;
}

static obj_material *find_slot(const obj_library *library, mote_text name)
{
    uint32_t hash = 0;
    for (const char *at = name.at; at < name.end; at++)
        hash = mote_hash(hash + (uint8_t)*at);
    size_t slot = hash % library->slot_count;
    while (library->slots[slot].name.at && !same_text(library->slots[slot].name, name))
        slot = (slot + 1) % library->slot_count;
    return &library->slots[slot];
}

/* Counts the materials, and lists them too once there are slots. */
static void index_materials(obj_library *library)
{
    library->material_count = 0;
    for (size_t i = 0; i < library->file_count; i++) {
        mote_text rest = library->files[i], line;
        /* Blender writes its colours as it keeps them, in linear light. */
        const bool is_linear =
            mote_text_contains((mote_text){rest.at, rest.at + MOTE_MIN(rest.end - rest.at, 16)}, "# Blender");
        while (mote_next_line(&rest, &line)) {
            if (!mote_text_is(mote_next_word(&line), "newmtl"))
                continue;
            library->material_count++;
            if (library->slots) {
                library->latest = find_slot(library, mote_trimmed(line));
                *library->latest = (obj_material){.name = mote_trimmed(line),
                                                  .body = rest,
                                                  .folder = library->folders[i],
                                                  .is_linear = is_linear};
            }
        }
    }
}

obj_library *mote_obj_library(mote_reader *in, const obj_data *data)
{
    obj_library *library = mote_reader_scratch(in, 1, sizeof *library);
    if (!library)
        return NULL;
    library->in = in;
    library->has_uvs = data->count.lists[OBJ_UVS] > 0;
    mote_text asked[MAX_FILES];
    size_t asked_count = 0;
    for (const obj_statement *s = data->statements; s < data->statements + data->count.statements; s++) {
        library->uses_names |= s->keyword == OBJ_USEMTL;
        bool fresh = s->keyword == OBJ_MTLLIB && s->name.at < s->name.end && asked_count < MAX_FILES;
        for (size_t i = 0; fresh && i < asked_count; i++)
            fresh = !same_text(asked[i], s->name);
        if (fresh && !fetch_files(library, asked[asked_count++] = s->name))
            return NULL;
    }
    index_materials(library);
    library->slot_count = 2 * library->material_count + 1;
    library->slots = mote_reader_scratch(in, library->slot_count, sizeof *library->slots);
    if (!library->slots)
        return NULL;
    index_materials(library);
    return library;
}

/* One number stands for a grey. */
static void read_color(mote_text line, bool is_linear, float *out)
{
    double value;
    if (!mote_next_number(&line, &value))
        return;
    for (int k = 0; k < 3; k++) {
        out[k] =
            is_linear ? (float)MOTE_CLAMP(value, 0, 1) : mote_srgb_to_linear((float)MOTE_CLAMP(value, 0, 1));
        mote_next_number(&line, &value);
    }
}

/* Reads the options before a map's file name, and returns the name. */
static mote_text read_map_options(mote_text line, obj_material *mapping, mote_texture *texture)
{
    for (;;) {
        mote_text rest = line;
        const mote_text option = mote_next_word(&rest);
        if (mote_text_among(option, "-o -s -t -mm")) {
            float *out = mote_text_is(option, "-o") ? mapping->uv_offset : mapping->uv_scale;
            double value;
            for (int k = 0; k < 3 && mote_next_number(&rest, &value); k++)
                if (k < 2 && mote_text_among(option, "-o -s"))
                    out[k] = (float)value;
        } else if (mote_text_among(
                       option, "-blendu -blendv -bm -boost -cc -clamp -colorspace -imfchan -texres -type")) {
            if (mote_text_is(mote_next_word(&rest), "on") && mote_text_is(option, "-clamp"))
                texture->wrap_u = texture->wrap_v = MOTE_WRAP_CLAMP;
        } else {
            return unquoted(line);
        }
        line = rest;
    }
}

enum { LONGEST_PATH = 1024 };

/* A map's path starts from its material file's folder. */
static mote_text path_of_map(mote_text folder, mote_text name, char path[LONGEST_PATH])
{
    const size_t length =
        mote_format(path, LONGEST_PATH, "%.*s%.*s", *name.at == '/' ? 0 : (int)(folder.end - folder.at),
                    folder.at, (int)MOTE_MIN(name.end - name.at, LONGEST_PATH), name.at);
    return (mote_text){path, path + length};
}

static bool load_map(obj_library *library, mote_text folder, mote_text name, mote_texture *texture)
{
    char path[LONGEST_PATH];
    return name.at == name.end || !library->has_uvs ||
           mote_named_texture_load(library->in, &library->textures, path_of_map(folder, name, path),
                                   &texture->image);
}

static void pass_over_map(obj_library *library, mote_text folder, mote_text line)
{
    char path[LONGEST_PATH];
    const mote_text name = read_map_options(line, &(obj_material){0}, &(mote_texture){0});
    if (name.at < name.end)
        mote_named_texture_pass_over(library->in, path_of_map(folder, name, path));
}

static bool parse_material(obj_library *library, obj_material *material)
{
    mote_part *part = &material->part;
    *part = (mote_part){.color = {1, 1, 1, 1}};
    material->uv_scale[0] = material->uv_scale[1] = 1;
    material->parsed = true;
    mote_text rest = material->body, line, diffuse = {0}, emissive = {0}, mask = {0};
    obj_material unused;
    while (mote_next_line(&rest, &line)) {
        const mote_text keyword = mote_next_word(&line);
        if (mote_text_is(keyword, "newmtl"))
            break;
        if (mote_text_among(keyword,
                            "map_kd map_ke map_ka map_ks map_ns map_pr map_pm map_bump bump norm disp"))
            pass_over_map(library, material->folder, line);
        if (mote_text_is(keyword, "kd"))
            read_color(line, material->is_linear, part->color);
        else if (mote_text_is(keyword, "ke"))
            read_color(line, material->is_linear, part->emissive);
        else if (mote_text_is(keyword, "map_kd"))
            diffuse = read_map_options(line, material, &part->texture);
        else if (mote_text_is(keyword, "map_ke"))
            emissive = read_map_options(line, &unused, &part->emissive_texture);
        else if (mote_text_is(keyword, "map_d"))
            mask = read_map_options(line, &unused, &material->mask);
    }
    const bool skip_color = library->in->desc->skip_color;
    if (((mask.at || !skip_color) && !load_map(library, material->folder, diffuse, &part->texture)) ||
        !load_map(library, material->folder, mask, &material->mask) ||
        (!skip_color && !load_map(library, material->folder, emissive, &part->emissive_texture)))
        return false;
    part->alpha_cutoff = mask.at && (part->texture.image || material->mask.image) ? 0.5f : 0;
    /* Where a texture takes a colour's place, Maya writes black, and Blender whatever the colour was. */
    if (part->texture.image && (material->is_linear || part->color[0] + part->color[1] + part->color[2] == 0))
        part->color[0] = part->color[1] = part->color[2] = 1;
    if (part->emissive_texture.image && part->emissive[0] + part->emissive[1] + part->emissive[2] == 0)
        part->emissive[0] = part->emissive[1] = part->emissive[2] = 1;
    return true;
}

static const uint8_t *pixel_like(const mote_image *image, size_t x, size_t y, const mote_image *other)
{
    return image->pixels + 4 * ((uint64_t)y * image->height / other->height * image->width +
                                (uint64_t)x * image->width / other->width);
}

static bool has_clear_pixels(const mote_image *image)
{
    size_t i = 0, count = (size_t)image->width * image->height;
    while (i < count && image->pixels[4 * i + 3] == 255)
        i++;
    return i < count;
}

static const mote_image *masked_image(mote_reader *in, const mote_image *color, const mote_image *mask)
{
    const uint32_t width = MOTE_MAX(color ? color->width : 0, mask->width),
                   height = MOTE_MAX(color ? color->height : 0, mask->height);
    if (!mote_reader_allow(in, (uint64_t)width * height, "pixels in a masked texture"))
        return NULL;
    mote_image *image = mote_reader_keep(in, 1, sizeof *image);
    uint8_t *pixels = mote_reader_keep(in, (size_t)width * height, 4);
    if (!image || !pixels)
        return NULL;
    *image = (mote_image){width, height, pixels};
    const int channel = has_clear_pixels(mask) ? 3 : 1;
    for (size_t y = 0; y < image->height; y++)
        for (size_t x = 0; x < image->width; x++, pixels += 4) {
            memcpy(pixels, color ? pixel_like(color, x, y, image) : (const uint8_t[]){255, 255, 255}, 3);
            pixels[3] = pixel_like(mask, x, y, image)[channel];
        }
    return image;
}

bool mote_obj_apply_mask(mote_reader *in, const obj_material *material, mote_part *part)
{
    obj_material *own =
        (obj_material *)material; /* the library's, which keeps the result for its other parts */
    if (!own || !own->mask.image)
        return true;
    if (own->mask.image != own->part.texture.image) {
        own->mask.image = own->part.texture.image =
            masked_image(in, own->part.texture.image, own->mask.image);
        if (!own->mask.image)
            return false;
    }
    part->texture.image = own->part.texture.image;
    return true;
}

bool mote_obj_material(obj_library *library, mote_text name, const obj_material **out)
{
    /* Scanners name a file with one material, and never say usemtl. */
    obj_material *material =
        !library->uses_names && library->material_count == 1 ? library->latest : find_slot(library, name);
    *out = material->name.at ? material : NULL;
    if (!*out && name.at < name.end && library->file_count && !library->warned && !library->in->pending &&
        !library->in->desc->skip_color && !mote_text_among(name, "(null) none")) {
        mote_read_warn(library->in->desc, "its material file has no \"%.*s\", so that part has no colour",
                       MOTE_TEXT_ARGUMENTS(name));
        library->warned = true;
    }
    return !*out || material->parsed || parse_material(library, material);
}
