#include "cli/points.h"

#include "base/error.h"
#include "plan/scene.h"
#include "write/ply.h"
#include <string.h>

enum { POINTS_AT_ONCE = 1 << 17 };

/* As MOTE_COLUMN_NAMES. */
typedef enum column { POSITION, NORMAL, COLOR, OPACITY, ID, BODY, VELOCITY, SIZE, AGE, COLUMN_COUNT } column;

/* A size is written twice, as Blender and Houdini name it. */
static const struct {
    const char *properties;
    size_t size;
} columns[COLUMN_COUNT] = {
    [POSITION] = {"property float x\nproperty float y\nproperty float z\n", 12},
    [NORMAL] = {"property float nx\nproperty float ny\nproperty float nz\n", 12},
    [COLOR] = {"property uchar red\nproperty uchar green\nproperty uchar blue\n", 3},
    [OPACITY] = {"property uchar alpha\n", 1},
    [ID] = {"property int id\n", 4},
    [BODY] = {"property int body\n", 4},
    [VELOCITY] = {"property float vx\nproperty float vy\nproperty float vz\n", 12},
    [SIZE] = {"property float radius\nproperty float pscale\n", 8},
    [AGE] = {"property float age\n", 4},
};

struct mote_points_writer {
    const mote_scene *scene;
    unsigned columns;
    char properties[512];
    size_t row_size, total;
    mote_particles part;
    mote_particle_details details;
    uint8_t *rows;
};

static bool has(const mote_points_writer *writer, column c)
{
    return writer->columns >> c & 1;
}

/* Clones differ from their body only in where they stand, so only the world has them. */
static uint32_t last_clone(const mote_points_writer *writer, uint32_t body)
{
    return writer->details.in_world ? mote_scene_clone_count(writer->scene, body) : 0;
}

mote_points_writer *mote_points_writer_create(mote_arena *arena, const mote_scene *scene,
                                              const mote_request *request, mote_error *error)
{
    mote_points_writer *writer = mote_arena_zero(arena, 1, sizeof *writer, error);
    /* Pages that no column uses are never touched. */
    float(*space)[POINTS_AT_ONCE] = writer ? mote_arena_alloc(arena, 12, sizeof *space, error) : NULL;
    if (!space)
        return NULL;
    writer->scene = scene;
    writer->columns = request->columns | 1 << POSITION | 1 << COLOR;
    writer->part = (mote_particles){.positions = space[0], .colors = (uint8_t *)space[3]};
    writer->details = (mote_particle_details){.in_world = request->in_world,
                                              .aspect = (double)request->width / request->height,
                                              .normals = has(writer, NORMAL) ? space[4] : NULL,
                                              .velocities = has(writer, VELOCITY) ? space[7] : NULL,
                                              .radii = has(writer, SIZE) ? space[10] : NULL,
                                              .ages = has(writer, AGE) ? space[11] : NULL};
    size_t length = 0;
    for (column c = 0; c < COLUMN_COUNT; c++)
        if (has(writer, c)) {
            length += mote_format(writer->properties + length, sizeof writer->properties - length, "%s",
                                  columns[c].properties);
            writer->row_size += columns[c].size;
        }
    for (uint32_t body = 0; body < scene->body_count; body++)
        writer->total += mote_scene_particle_count(scene, body) * (1 + last_clone(writer, body));
    if (has(writer, ID) && writer->total > INT32_MAX) {
        mote_error_set(error, MOTE_ERROR_LIMIT,
                       "--columns: ids end at 2147483647, and there are %zu particles", writer->total);
        return NULL;
    }
    writer->rows = mote_arena_alloc(arena, POINTS_AT_ONCE, writer->row_size, error);
    return writer->rows ? writer : NULL;
}

/* Returns the next place in the first row. */
static inline uint8_t *put(const mote_points_writer *writer, uint8_t *out, const void *values, size_t stride,
                           size_t size)
{
    for (size_t i = 0; i < writer->part.count; i++)
        memcpy(out + i * writer->row_size, (const uint8_t *)values + i * stride, size);
    return out + size;
}

static uint8_t *put_ids(const mote_points_writer *writer, uint8_t *out, uint32_t first)
{
    for (uint32_t i = 0; i < writer->part.count; i++)
        memcpy(out + i * writer->row_size, &(uint32_t){first + i}, 4);
    return out + 4;
}

static void fill_rows(const mote_points_writer *writer, uint32_t body, uint32_t first_id)
{
    const mote_particles *part = &writer->part;
    uint8_t *out = put(writer, writer->rows, part->positions, 12, 12);
    out = has(writer, NORMAL) ? put(writer, out, writer->details.normals, 12, 12) : out;
    out = has(writer, OPACITY) ? put(writer, out, part->colors, 4, 4) : put(writer, out, part->colors, 4, 3);
    out = has(writer, ID) ? put_ids(writer, out, first_id) : out;
    out = has(writer, BODY) ? put(writer, out, &body, 0, 4) : out;
    out = has(writer, VELOCITY) ? put(writer, out, writer->details.velocities, 12, 12) : out;
    for (int name = 0; name < 2 && has(writer, SIZE); name++)
        out = put(writer, out, writer->details.radii, 4, 4);
    if (has(writer, AGE))
        put(writer, out, writer->details.ages, 4, 4);
}

bool mote_points_write(mote_points_writer *writer, double time, const char *label, mote_file *file,
                       mote_error *error)
{
    const mote_scene *scene = writer->scene;
    mote_particles *part = &writer->part;
    size_t written = 0;
    if (!mote_ply_write_header_with(file, writer->total, writer->properties, label, error))
        return false;
    for (uint32_t body = 0; body < scene->body_count; body++) {
        const size_t count = mote_scene_particle_count(scene, body);
        for (writer->details.clone = 0; writer->details.clone <= last_clone(writer, body);
             writer->details.clone++)
            for (part->first = 0; part->first < count; part->first += part->count, written += part->count) {
                part->count = MOTE_MIN(count - part->first, (size_t)POINTS_AT_ONCE);
                if (!mote_scene_evaluate_details(scene, body, time, part, &writer->details, error) ||
                    !mote_progress(&scene->host, "writing", 0, error))
                    return false;
                fill_rows(writer, body, (uint32_t)written);
                if (!mote_file_write(file, writer->rows, part->count * writer->row_size, error))
                    return false;
            }
    }
    return true;
}
