/* STL, in binary and in text. */
#include "base/parallel.h"
#include "read/text.h"

enum { HEADER_SIZE = 84, FACET_SIZE = 50, GRAIN = 1 << 14, COLOR_FLAG = 0x8000 };

typedef struct binary_job {
    const mote_reader *in;
    const uint8_t *facets;
    const uint8_t *default_color; /* only in the files of Materialise */
    float *positions;
    uint8_t *colors;
} binary_job;

typedef struct text_run {
    size_t first_vertex, vertex_count, facet_count;
    const char *fault;
} text_run;

typedef struct text_job {
    const mote_reader *in;
    const mote_text *lines;
    text_run *runs;
    float *positions; /* NULL while counting */
} text_job;

static uint32_t attribute_of(const uint8_t *facet)
{
    return facet[FACET_SIZE - 2] | (uint32_t)facet[FACET_SIZE - 1] << 8;
}

/* Materialise puts red lowest and clears the flag for a facet's own colour; VisCAM does the opposite. */
static void color_facet(const binary_job *job, uint32_t attribute, uint8_t *out)
{
    const bool materialise = job->default_color, own = (attribute >= COLOR_FLAG) != materialise;
    for (int i = 0; i < 12; i++) {
        const int k = i % 4;
        if (k == 3)
            out[i] = 255;
        else if (own)
            out[i] = (uint8_t)((attribute >> 5 * (materialise ? k : 2 - k) & 31) * 255 / 31);
        else
            out[i] = materialise ? job->default_color[k] : 255;
    }
}

static void copy_facets(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const binary_job *job = context;
    for (size_t i = begin; i < end; i++) {
        const uint8_t *facet = job->facets + i * FACET_SIZE;
        memcpy(job->positions + 9 * i, facet + 3 * sizeof(float), 9 * sizeof(float));
        if (job->colors)
            color_facet(job, attribute_of(facet), job->colors + 12 * i);
    }
    mote_reader_evict(job->in, job->facets + begin * FACET_SIZE, job->facets + end * FACET_SIZE);
}

static bool read_binary(mote_reader *in, mote_bytes file)
{
    if (file.size < HEADER_SIZE)
        return mote_fail(in->error, MOTE_ERROR_TRUNCATED,
                         "the file is cut off, or is not STL: it has no full header");
    const size_t count = mote_load_u32(file.data + HEADER_SIZE - 4),
                 room = (file.size - HEADER_SIZE) / FACET_SIZE;
    if (count > room)
        return mote_fail(in->error, MOTE_ERROR_TRUNCATED,
                         "the file is cut off, or is not STL: it has %zu of %zu triangles", room, count);
    if (count < room && (!count || (file.size - HEADER_SIZE) % FACET_SIZE == 0))
        return mote_fail(in->error, MOTE_ERROR_FORMAT, "its header counts %zu triangles, but it has %zu",
                         count, room);
    if (!count || !mote_reader_allow(in, count, "triangles"))
        return !count;
    binary_job job = {.in = in, .facets = file.data + HEADER_SIZE};
    for (size_t i = 0; i + sizeof "COLOR=rgb" <= HEADER_SIZE - 4; i++)
        if (memcmp(file.data + i, "COLOR=", 6) == 0)
            job.default_color = file.data + i + 6;
    const uint32_t first = attribute_of(job.facets),
                   last = attribute_of(job.facets + (count - 1) * FACET_SIZE);
    const bool colored = job.default_color || ((first & last & COLOR_FLAG) && (first | last) != COLOR_FLAG);
    mote_mesh *mesh = in->mesh;
    mesh->positions = job.positions = mote_reader_keep(in, count, 9 * sizeof(float));
    mesh->colors = job.colors = colored ? mote_reader_keep(in, count, 12) : NULL;
    if (!job.positions || (colored && !job.colors))
        return false;
    mote_parallel_for(in->host, count, GRAIN, copy_facets, &job);
    mesh->triangle_count = count;
    mesh->vertex_count = 3 * count;
    return true;
}

static bool read_vertex(const text_job *job, mote_text *line, size_t vertex)
{
    for (size_t k = 0; k < 3; k++) {
        double value;
        if (!mote_next_number(line, &value))
            return false;
        job->positions[3 * vertex + k] = (float)(value - job->in->mesh->origin[k]);
    }
    return true;
}

static void read_run(void *context, size_t index, size_t end, uint32_t worker)
{
    (void)end, (void)worker;
    const text_job *job = context;
    text_run run = {.first_vertex = job->runs[index].first_vertex};
    mote_text rest = job->lines[index], line;
    while (!run.fault && mote_next_line(&rest, &line)) {
        /* Some writers put a whole facet on a line, so every word counts, but for a solid's name. */
        for (bool first = true; line.at < line.end && !run.fault; first = false) {
            const mote_text word = mote_next_word(&line);
            if (mote_text_is(word, "vertex")) {
                if (job->positions && !read_vertex(job, &line, run.first_vertex + run.vertex_count))
                    run.fault = word.at;
                run.vertex_count++;
            } else if (mote_text_is(word, "facet")) {
                run.facet_count++;
            } else if (first && (mote_text_is(word, "solid") || mote_text_is(word, "endsolid"))) {
                break;
            }
        }
    }
    job->runs[index] = run;
    mote_reader_evict(job->in, job->lines[index].at, job->lines[index].end);
}

static bool has_ending(mote_text text)
{
    mote_text tail = {text.end - MOTE_MIN(text.end - text.at, 4096), text.end}, line;
    bool ended = false;
    while (mote_next_line(&tail, &line)) {
        const mote_text word = mote_next_word(&line);
        if (mote_text_among(word, "facet vertex endfacet"))
            ended = false;
        ended |= mote_text_is((mote_text){word.at, word.at + MOTE_MIN(word.end - word.at, 8)}, "endsolid") ||
                 (mote_text_is(word, "end") && mote_text_is(mote_next_word(&line), "solid"));
    }
    return ended;
}

static bool read_text(mote_reader *in, mote_text text)
{
    if (!has_ending(text))
        return mote_fail(in->error, MOTE_ERROR_TRUNCATED,
                         "the file is cut off: it does not end with endsolid");
    size_t count, vertices = 0, facets = 0;
    text_job job = {.in = in, .lines = mote_split_lines(in, text, &count)};
    job.runs = job.lines ? mote_reader_scratch(in, count, sizeof *job.runs) : NULL;
    if (!job.runs)
        return false;
    mote_parallel_for(in->host, count, 1, read_run, &job);
    for (size_t i = 0; i < count; i++) {
        job.runs[i].first_vertex = vertices;
        vertices += job.runs[i].vertex_count;
        facets += job.runs[i].facet_count;
    }
    if (vertices != 3 * facets)
        return mote_fail(in->error, MOTE_ERROR_FORMAT, "its %zu facets have %zu vertices, not three each",
                         facets, vertices);
    if (!mote_reader_allow(in, facets, "triangles"))
        return false;
    in->mesh->positions = job.positions = mote_reader_keep(in, vertices, 3 * sizeof(float));
    in->mesh->vertex_count = vertices;
    in->mesh->triangle_count = facets;
    if (!job.positions)
        return false;
    do {
        mote_parallel_for(in->host, count, 1, read_run, &job);
        for (size_t i = 0; i < count; i++)
            if (job.runs[i].fault)
                return mote_fail_at_line(in, text, job.runs[i].fault, "a vertex needs three numbers");
    } while (mote_move_origin(in->mesh));
    return true;
}

/* A binary header may start with "solid" too, but zero bytes soon follow it. */
bool mote_read_stl(mote_reader *in, mote_bytes file)
{
    in->custom = MOTE_CUSTOM_CAD;
    const mote_text text = mote_text_of(file);
    mote_text rest = text, line;
    rest.end = rest.at + MOTE_MIN(rest.end - rest.at, 1024);
    const bool exact =
        file.size >= HEADER_SIZE &&
        file.size - HEADER_SIZE == (uint64_t)mote_load_u32(file.data + HEADER_SIZE - 4) * FACET_SIZE;
    if (exact || memchr(rest.at, 0, (size_t)(rest.end - rest.at)) || !mote_next_line(&rest, &line))
        return read_binary(in, file);
    line.end = line.at + MOTE_MIN(line.end - line.at, 5);
    return mote_text_among(line, "solid facet") ? read_text(in, text) : read_binary(in, file);
}
