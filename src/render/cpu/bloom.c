#include "render/cpu/canvas.h"

#include "render/shared/bloom.glsl.h"

enum { TEXELS_A_TASK = 2048 };

typedef struct pass {
    mote_bloom_level from, coarser, into;
    float weight, coarser_weight;
} pass;

MOTE_INLINE vec4 texel(const void *context, int image, int x, int y)
{
    const pass *p = context;
    const mote_bloom_level *level = image == LEVEL ? &p->from : &p->coarser;
    return level
        ->texels[MOTE_CLAMP(y, 0, level->height - 1) * level->width + MOTE_CLAMP(x, 0, level->width - 1)];
}

static void halve_rows(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const pass p = *(const pass *)context;
    for (int y = (int)begin; y < (int)end; y++)
        for (int x = 0; x < p.into.width; x++)
            p.into.texels[y * p.into.width + x] = halved(&p, x, y);
}

static void spread_rows(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const pass p = *(const pass *)context;
    for (int y = (int)begin; y < (int)end; y++)
        for (int x = 0; x < p.into.width; x++)
            p.into.texels[y * p.into.width + x] = spread(&p, p.weight, p.coarser_weight, x, y);
}

static void run(const mote_host *host, mote_range_task *task, pass p)
{
    mote_parallel_for(host, (size_t)p.into.height, TEXELS_A_TASK / (size_t)p.into.width + 1, task, &p);
}

void mote_spread_bloom(const mote_host *host, const mote_canvas *canvas, const mote_bloom *bloom)
{
    for (int level = 1; level < MOTE_BLOOM_LEVELS; level++)
        run(host, halve_rows, (pass){.from = canvas->halved[level - 1], .into = canvas->halved[level]});
    for (int level = MOTE_BLOOM_LEVELS - 1; level >= 0; level--) {
        const bool last = level == MOTE_BLOOM_LEVELS - 1;
        run(host, spread_rows,
            (pass){canvas->halved[level], last ? canvas->halved[level] : canvas->spread[level + 1],
                   canvas->spread[level], bloom->weights[level], last ? 0.0f : 1.0f});
    }
}
