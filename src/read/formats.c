/* Which reader a file needs. */
#include "read/text.h"

static mote_text extension_of(const char *name)
{
    const char *dot = strrchr(name, '.'), *end = name + strlen(name);
    return (mote_text){dot ? dot + 1 : end, end};
}

/* For a file that has lost its extension, such as a pipe. */
static mote_read_format *guess_text_format(mote_text start)
{
    mote_text line;
    while (mote_next_line(&start, &line)) {
        const mote_text word = mote_next_word(&line);
        if (*word.at == '{')
            return mote_read_gltf;
        if (mote_text_is(word, "solid"))
            return mote_read_stl;
        if (mote_text_among(word, "v o g mtllib"))
            return mote_read_obj;
        if (mote_text_among(word, "version fields"))
            return mote_read_pcd;
        if (*word.at != '#')
            break;
    }
    return NULL;
}

mote_read_format *mote_find_format(const char *name, mote_bytes file)
{
    static const struct {
        const char *extensions;
        mote_read_format *format;
    } known[] = {{"glb gltf vrm", mote_read_gltf}, {"obj", mote_read_obj},
                 {"ply", mote_read_ply},           {"stl", mote_read_stl},
                 {"pcd", mote_read_pcd},           {"xyz xyzn xyzrgb csv tsv txt asc", mote_read_table},
                 {"pts", mote_read_pts},           {"splat", mote_read_splat},
                 {"spz", mote_read_spz},           {"las laz", mote_read_las},
                 {"3mf", mote_read_3mf},           {"dxf", mote_read_dxf}};
    const mote_text start = mote_text_of((mote_bytes){file.data, MOTE_MIN(file.size, 4096)});
    if (start.end - start.at >= 4 && memcmp(start.at, "glTF", 4) == 0 &&
        memchr(file.data, 0, MOTE_MIN(file.size, 8)))
        return mote_read_gltf;
    if (start.end - start.at >= 4 && memcmp(start.at, "ply", 3) == 0 && mote_is_line_end(start.at[3]))
        return mote_read_ply;
    for (size_t i = 0; i < MOTE_COUNT_OF(known); i++)
        if (mote_text_among(extension_of(name), known[i].extensions))
            return known[i].format;
    const char *last = strrchr(name, '/');
    return strchr(last ? last : name, '.') ? NULL : guess_text_format(start);
}
