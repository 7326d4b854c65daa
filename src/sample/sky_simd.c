#include "sample/sky.h"

#include <string.h>

/* The unit frame's radius is under 1, and that with any lift is under 2. */
enum { DEPTH_ZERO = 1 << 15, DEPTH_SCALE = 1 << 14 };

MOTE_INLINE float dot(const mote_sky_batch *batch, int lane, mote_vector with)
{
    return batch->at[0][lane] * with[0] + batch->at[1][lane] * with[1] + batch->at[2][lane] * with[2];
}

__attribute__((noinline)) static void project(const mote_sky *sky, size_t axis, const mote_sky_batch *points,
                                              int32_t *pixels, int32_t *depths)
{
    const mote_vector across = sky->axes[axis][0], up = sky->axes[axis][1], along = sky->axes[axis][2];
    const float scale = 1 / sky->pixel, middle = (float)sky->side / 2;
    const int32_t side = (int32_t)sky->side;
    MOTE_VECTOR_LOOP
    for (int i = 0; i < MOTE_SKY_BATCH; i++) {
        pixels[i] = (int32_t)(dot(points, i, up) * scale + middle) * side +
                    (int32_t)(dot(points, i, across) * scale + middle);
        depths[i] = (int32_t)(dot(points, i, along) * DEPTH_SCALE);
    }
}

static void draw(void *context, size_t axis, size_t end, uint32_t worker)
{
    (void)end, (void)worker;
    const mote_sky *sky = context;
    const size_t area = (size_t)sky->side * sky->side;
    uint32_t *map = memset(sky->maps + axis * area, 0, area * sizeof *map);
    int32_t pixels[MOTE_SKY_BATCH], depths[MOTE_SKY_BATCH];
    for (size_t batch = 0; batch < sky->scout_count / MOTE_SKY_BATCH; batch++) {
        project(sky, axis, sky->scout_batches + batch, pixels, depths);
        for (int i = 0; i < MOTE_SKY_BATCH; i++) {
            const uint32_t reach = map[pixels[i]];
            const uint32_t ahead = (uint32_t)(DEPTH_ZERO + depths[i]),
                           behind = (uint32_t)(DEPTH_ZERO - depths[i]);
            map[pixels[i]] = MOTE_MAX(reach & 0xffff, ahead) | MOTE_MAX(reach >> 16, behind) << 16;
        }
    }
}

static void look(const mote_sky *sky, const mote_sky_batch *points, const mote_sky_batch *normals,
                 float facing, float lift, float out[MOTE_SKY_BATCH])
{
    mote_sky_batch lifted;
    float seen[MOTE_SKY_BATCH] = {0}, whole[MOTE_SKY_BATCH] = {0};
    int32_t pixels[MOTE_SKY_BATCH], depths[MOTE_SKY_BATCH];
    for (int k = 0; k < 3; k++) {
        MOTE_VECTOR_LOOP
        for (int i = 0; i < MOTE_SKY_BATCH; i++)
            lifted.at[k][i] = points->at[k][i] + facing * lift * normals->at[k][i];
    }
    for (size_t axis = 0; axis < sky->axis_count; axis++) {
        const uint32_t *map = sky->maps + axis * sky->side * sky->side;
        const mote_vector along = sky->axes[axis][2];
        project(sky, axis, &lifted, pixels, depths);
        MOTE_VECTOR_LOOP
        for (int i = 0; i < MOTE_SKY_BATCH; i++) {
            const float cosine = facing * dot(normals, i, along);
            const uint32_t both = map[pixels[i]];
            const int32_t reach = (int32_t)(cosine > 0 ? both & 0xffff : both >> 16);
            const int32_t depth = DEPTH_ZERO + (cosine > 0 ? depths[i] : -depths[i]);
            seen[i] += depth > reach ? fabsf(cosine) : 0;
            whole[i] += fabsf(cosine);
        }
    }
    MOTE_VECTOR_LOOP
    for (int i = 0; i < MOTE_SKY_BATCH; i++)
        out[i] = seen[i] / (whole[i] + 1e-20f);
}

mote_sky_kernels MOTE_KERNEL(mote_sky_kernel) = {draw, look};
