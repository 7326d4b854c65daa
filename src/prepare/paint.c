#include "prepare/paint.h"

#include "motion/prelude.h"

static const mote_colors house_gradients[] = {
    {.count = 4, .rgb = {0xff5a6a, 0xf5a030, 0xd8e840, 0xd0ffb8}},
    {.count = 4, .rgb = {0x9a30d8, 0x5a50ff, 0x40a0ff, 0x90e8ff}},
    {.count = 4, .rgb = {0xe8a018, 0xb8e028, 0x70f090, 0x90ffe8}},
    {.count = 4, .rgb = {0xf04070, 0xf058d8, 0xb080ff, 0xc0d0ff}},
};

mote_painter mote_painter_for(const mote_options *options, const mote_cloud *cloud, uint32_t ordinal)
{
    const vec3 extent = add(sub(mote_vec3(cloud->max), mote_vec3(cloud->min)), vec3(1e-9f, 1e-9f, 1e-9f));
    const int along = options->gradient;
    mote_painter painter = {mix3(mote_vec3(cloud->min), mote_vec3(cloud->max), 0.5f),
                            vec3((along == MOTE_GRADIENT_X) / extent.x, (along == MOTE_GRADIENT_Y) / extent.y,
                                 (along == MOTE_GRADIENT_Z) / extent.z),
                            along == MOTE_GRADIENT_RADIAL ? 2 / max(max(extent.x, extent.y), extent.z) : 0,
                            {0}};
    const mote_colors *gradient =
        options->color.count ? &options->color : &house_gradients[ordinal % MOTE_COUNT_OF(house_gradients)];
    for (uint32_t step = 0; step < MOTE_PAINT_STEPS; step++)
        painter.colors[step] =
            mote_pack_rgb(mote_gradient_at(gradient, (float)step / (MOTE_PAINT_STEPS - 1)));
    return painter;
}

void mote_paint_model(const mote_painter *painter, mote_model *model)
{
    mote_model_vertex *vertices = mote_model_vertices(model);
    for (mote_model_vertex *vertex = vertices; vertex < vertices + model->vertex_count; vertex++) {
        const vec3 color =
            decoded(mote_rgb(painter->colors[mote_paint_step(painter, mote_vec3(vertex->position))]));
        vertex->color[0] = color.x;
        vertex->color[1] = color.y;
        vertex->color[2] = color.z;
    }
    model->is_painted = true;
}
