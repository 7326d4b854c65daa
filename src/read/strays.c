/* A few elements far from the rest, which would set the size. The subject starts as the box that holds most
 * of a sample, and grows for as long as there is more of it just outside. */
#include "read/subject.h"

enum { SAMPLES = 8192, MOST_GROWTHS = 200, MOST_PASSES = 12 };

/* The share of the sample that may lie beyond each face of the first box. */
#define TAIL 0.06
/* The gap that parts a stray from the subject, in longest sides of that box. */
#define GAP 0.125f

typedef struct sample {
    mote_box box;
    float key;
    double weight;
} sample;

static double weight_of(const mote_mesh *mesh, size_t element)
{
    return mesh->triangle_count ? mote_triangle_area(mesh->positions + 3 * mote_mesh_corner(mesh, element, 0),
                                                     mesh->positions + 3 * mote_mesh_corner(mesh, element, 1),
                                                     mesh->positions + 3 * mote_mesh_corner(mesh, element, 2))
                                : 1;
}

/* The least key with no more than `allowed` of the weight above it, found by halving. */
static float upper_quantile(const sample *samples, size_t count, double allowed)
{
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        low = MOTE_MIN(low, samples[i].key);
        high = MOTE_MAX(high, samples[i].key);
    }
    while (low < high) {
        const float middle = MOTE_CLAMP(low / 2 + high / 2, low, high), split = middle < high ? middle : low;
        float below = low, above = high;
        double beyond = 0;
        for (size_t i = 0; i < count; i++) {
            const float key = samples[i].key;
            beyond += key > split ? samples[i].weight : 0;
            below = key <= split && key > below ? key : below;
            above = key > split && key < above ? key : above;
        }
        *(beyond <= allowed ? &high : &low) = beyond <= allowed ? below : above;
    }
    return high;
}

static mote_box core_of(sample *samples, size_t count, double total)
{
    mote_box core;
    for (int k = 0; k < 3; k++) {
        for (size_t i = 0; i < count; i++)
            samples[i].key = samples[i].box.high[k];
        core.high[k] = upper_quantile(samples, count, TAIL * total);
        for (size_t i = 0; i < count; i++)
            samples[i].key = -samples[i].box.low[k];
        core.low[k] = -upper_quantile(samples, count, TAIL * total);
    }
    return core;
}

static bool is_near(const mote_box *box, const mote_box *other, float gap)
{
    bool near = true;
    for (int k = 0; k < 3; k++)
        near &= other->low[k] <= box->high[k] + gap && other->high[k] >= box->low[k] - gap;
    return near;
}

/* A face moves out only for several points, so that a haze of floaters does not draw it on. */
static void grow_over_sample(mote_box *box, const sample *samples, size_t count, float gap, size_t fewest)
{
    for (int growth = 0, grew = true; grew && growth < MOST_GROWTHS; growth++) {
        mote_box wider = *box;
        size_t below[3] = {0}, above[3] = {0};
        for (size_t i = 0; i < count; i++) {
            if (!is_near(box, &samples[i].box, gap))
                continue;
            mote_box_add(&wider, &samples[i].box);
            for (int k = 0; k < 3; k++) {
                below[k] += samples[i].box.low[k] < box->low[k];
                above[k] += samples[i].box.high[k] > box->high[k];
            }
        }
        grew = false;
        for (int k = 0; k < 3; k++) {
            box->low[k] = below[k] >= fewest ? wider.low[k] : box->low[k];
            box->high[k] = above[k] >= fewest ? wider.high[k] : box->high[k];
            grew |= below[k] >= fewest || above[k] >= fewest;
        }
    }
}

/* A thin limb may have no triangle in the sample. False if it never settles. */
static bool grow_over_triangles(mote_box *box, const mote_mesh *mesh, float gap)
{
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        bool grew = false;
        for (size_t i = 0; i < mesh->triangle_count; i++) {
            const mote_box own = mote_element_box(mesh, pass % 2 ? mesh->triangle_count - 1 - i : i);
            if (!is_near(box, &own, gap))
                continue;
            for (int k = 0; k < 3; k++)
                grew |= own.low[k] < box->low[k] || own.high[k] > box->high[k];
            mote_box_add(box, &own);
        }
        if (!grew)
            return true;
    }
    return false;
}

/* False if the subject already fills enough of the bounds. */
static bool find_subject(const mote_mesh *mesh, const mote_box *bounds, sample *samples, mote_box *subject,
                         float *gap)
{
    /* A model's separate small parts are more often meant than a scan's. */
    const float largest = mote_box_longest(bounds) / (mesh->triangle_count ? 2.5f : 1.6f);
    const size_t elements = mote_element_count(mesh), count = MOTE_MIN(elements, (size_t)SAMPLES);
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t element = count == elements ? i : mote_hash((uint32_t)i) % elements;
        samples[i] = (sample){.box = mote_element_box(mesh, element), .weight = weight_of(mesh, element)};
        total += samples[i].weight;
    }
    *subject = core_of(samples, count, total);
    *gap = GAP * mote_box_longest(subject);
    if (!(total > 0 && *gap > 0) || mote_box_longest(subject) > largest)
        return false;
    grow_over_sample(subject, samples, count, *gap, mesh->triangle_count ? 1 : 1 + count / 2000);
    return mote_box_longest(subject) <= largest && grow_over_triangles(subject, mesh, *gap) &&
           mote_box_longest(subject) <= largest;
}

bool mote_find_strays(const mote_reader *in, const mote_box *bounds, uint8_t **dropped)
{
    const mote_mesh *mesh = in->mesh;
    const size_t count = mote_element_count(mesh);
    sample *samples = mote_alloc(in->host, MOTE_MIN(count, (size_t)SAMPLES), sizeof *samples, in->error);
    if (!samples)
        return false;
    mote_box subject;
    float gap;
    const bool found = find_subject(mesh, bounds, samples, &subject, &gap);
    mote_free(in->host, samples);
    uint8_t *flags = found ? mote_alloc(in->host, count, 1, in->error) : NULL;
    if (!flags)
        return !found;
    double weights[2] = {0, 0};
    for (size_t i = 0; i < count; i++) {
        const mote_box own = mote_element_box(mesh, i);
        flags[i] = !is_near(&subject, &own, gap);
        weights[flags[i]] += weight_of(mesh, i);
    }
    const double most = mesh->triangle_count ? 0.02 : in->has_opacity ? 0.25 : 0.08;
    if (weights[1] <= most * (weights[0] + weights[1]))
        *dropped = flags;
    else
        mote_free(in->host, flags);
    return true;
}
