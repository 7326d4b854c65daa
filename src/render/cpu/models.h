/* Models on the processor. A band of the picture at a time, triangles leave their numbers in four samples a
 * pixel, and then each pixel is lit once for each surface that shows in it. */
#ifndef MOTE_RENDER_CPU_MODELS_H
#define MOTE_RENDER_CPU_MODELS_H

#include "render/cpu/canvas.h"

enum { MOTE_SAMPLES = 4, MOTE_QUAD = 4 * MOTE_SAMPLES, MOTE_TRIANGLES_A_GROUP = 64 };
#define MOTE_NO_TRIANGLE UINT32_MAX

/* Where a pixel's samples lie, from its centre: the usual pattern of GPUs. */
static const float mote_sample_x[MOTE_SAMPLES] = {-0.125f, 0.375f, -0.375f, 0.125f};
static const float mote_sample_y[MOTE_SAMPLES] = {-0.375f, -0.125f, 0.125f, 0.375f};

typedef struct mote_corner {
    float x, y, nearness;
    float per_depth; /* 0 where it is too near to draw */
} mote_corner;

/* The first band that something touches, and the one past the last. */
typedef struct mote_bands {
    uint16_t first, end;
} mote_bands;

/* One end of one draw, as this frame sees it. */
typedef struct mote_seen_model {
    mote_draw draw;
    const mote_model *model;
    uint32_t first_number;       /* of its triangles, among all the frame's */
    mote_model_vertex *vertices; /* as they are now: the model's own, unless it rides */
    const mote_host *host;
    mote_corner *corners;
    float *standing; /* for each vertex, if it erodes */
    float doubt;     /* how far that may differ within a triangle */
    mote_bands *triangle_bands, *group_bands;
} mote_seen_model;

/* Two by two pixels lie together, each with its samples. */
typedef struct mote_samples {
    float *nearness;
    uint32_t *triangles;
    int32_t quads_across, left, right; /* in quads: what has been touched */
} mote_samples;

typedef struct mote_model_kernels {
    mote_range_task *place_vertices, *sort_triangles; /* of a mote_seen_model */
    void (*find_triangles)(const mote_seen_model *seen, uint32_t band, mote_samples *samples);
    void (*open_for_pointer)(const Uniforms *u, uint32_t band, const mote_samples *samples);
} mote_model_kernels;
MOTE_DECLARE_KERNEL(const mote_model_kernels, mote_raster);

/* Lights the band into the canvas. */
typedef void mote_band_lighter(const mote_host *host, const mote_canvas *canvas, const mote_seen_model *seen,
                               size_t seen_count, uint32_t band, mote_samples *samples);
MOTE_DECLARE_KERNEL(mote_band_lighter, mote_light_band);

/* Start from all zero; free `block` with mote_free. */
typedef struct mote_model_scratch {
    char *block;
    size_t size;
} mote_model_scratch;

bool mote_cpu_draw_models(const mote_host *host, const mote_frame *frame, const mote_canvas *canvas,
                          mote_model_scratch *scratch, mote_error *error);

#endif
