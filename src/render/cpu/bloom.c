#include "render/cpu/lanes.h"

#include "motion/prelude.h"

typedef mote_bloom_level Image;

/* A texel is one short vector here, as it is on a GPU. */
#undef vec4
#define vec4 floats4
#define add4(a, b) ((a) + (b))
#define scale4(a, s) ((a) * (s))

FN floats4 texel(Image image, int x, int y)
{
    return ((const floats4 *)image.texels)[MOTE_CLAMP(y, 0, image.height - 1) * image.width +
                                           MOTE_CLAMP(x, 0, image.width - 1)];
}

#include "render/shared/bloom.h"

enum { TEXELS_A_TASK = 2048 };

typedef struct pass {
    Image from, coarser, into;
    float weight, coarser_weight;
} pass;

static void halve_rows(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const pass p = *(const pass *)context;
    for (int y = (int)begin; y < (int)end; y++)
        for (int x = 0; x < p.into.width; x++)
            ((floats4 *)p.into.texels)[y * p.into.width + x] = halved(p.from, x, y);
}

static void spread_rows(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const pass p = *(const pass *)context;
    for (int y = (int)begin; y < (int)end; y++)
        for (int x = 0; x < p.into.width; x++)
            ((floats4 *)p.into.texels)[y * p.into.width + x] =
                spread(p.from, p.weight, p.coarser, p.coarser_weight, x, y);
}

static void run(const mote_host *host, mote_range_task *task, pass p)
{
    mote_parallel_for(host, (size_t)p.into.height, TEXELS_A_TASK / (size_t)p.into.width + 1, task, &p);
}

void mote_spread_bloom(const mote_host *host, const mote_canvas *canvas, const mote_finish *finish)
{
    for (int level = 1; level < MOTE_BLOOM_LEVELS; level++)
        run(host, halve_rows, (pass){.from = canvas->halved[level - 1], .into = canvas->halved[level]});
    for (int level = MOTE_BLOOM_LEVELS - 1; level >= 0; level--) {
        const bool last = level == MOTE_BLOOM_LEVELS - 1;
        run(host, spread_rows,
            (pass){canvas->halved[level], last ? canvas->halved[level] : canvas->spread[level + 1],
                   canvas->spread[level], finish->bloom_weights[level], last ? 0.0f : 1.0f});
    }
}
