#include "sample/riders.h"

#include "rig/bounds.h"

enum { GRAIN = 1 << 13 };

bool mote_start_ride(mote_sampling *work)
{
    const mote_rig *rig = work->desc->rig;
    mote_cloud *out = work->out;
    if (work->desc->mode == MOTE_SAMPLING_VOLUME && work->mesh->triangle_count)
        return mote_fail(
            work->error, MOTE_ERROR_UNSUPPORTED,
            "particles ride an animation on its surface, so animate=true rules out sampling=volume");
    mote_bind_desc desc = {.scale = work->fitted.scale, .size = 1 / work->unit.scale};
    memcpy(desc.offset, work->fitted.offset, sizeof desc.offset);
    mote_ride *ride = out->ride = mote_bind(rig, work->mesh, &desc, &work->arena, &work->binder, work->error);
    if (!ride)
        return false;
    memcpy(ride->low, out->min, sizeof ride->low);
    memcpy(ride->high, out->max, sizeof ride->high);
    memcpy(ride->travel, rig->travel, sizeof ride->travel);
    if (rig->is_skinned && rig->played_count > 0.9 * rig->frame_count && !rig->travel[0] && !rig->travel[2])
        mote_rig_tread(rig, work->mesh, desc.size, ride->travel);
    for (int k = 0; k < 3; k++)
        ride->travel[k] *= (float)desc.scale;
    mote_ride_finish(work->host, ride);
    out->bindings =
        mote_alloc(work->host, out->count, MOTE_BINDING_WORDS * sizeof *out->bindings, work->error);
    return out->bindings;
}

static void bind_sites(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const mote_sampling *work = context;
    for (size_t i = begin; i < end; i++) {
        const mote_site site = ((const mote_site *)work->out->positions)[i];
        mote_bind_site(&work->binder, site.triangle, site.u, site.v,
                       work->out->bindings + MOTE_BINDING_WORDS * i);
    }
}

void mote_bind_sites(mote_sampling *work)
{
    mote_parallel_for(work->host, work->out->count, GRAIN, bind_sites, work);
}

void mote_bind_points(mote_sampling *work)
{
    for (size_t i = 0; i < work->out->count; i++)
        mote_bind_point(&work->binder, work->out->colors[i], work->out->bindings + MOTE_BINDING_WORDS * i);
}
