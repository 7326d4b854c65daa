/* A field that a later release takes from a struct's reserved room gets its default here. Zero must still
 * mean what programs got before it, since they may use initialisers. */
#include <motefx/motefx.h>

mote_part mote_part_defaults(void)
{
    return (mote_part){.color = {1, 1, 1, 1}};
}

mote_mesh mote_mesh_defaults(void)
{
    return (mote_mesh){0};
}

mote_sound mote_sound_defaults(void)
{
    return (mote_sound){.channels = 1, .rate = 48000};
}

mote_scene_desc mote_scene_desc_defaults(void)
{
    return (mote_scene_desc){0};
}

mote_loader_desc mote_loader_desc_defaults(void)
{
    return (mote_loader_desc){0};
}

mote_particles mote_particles_defaults(void)
{
    return (mote_particles){0};
}

mote_particle_details mote_particle_details_defaults(void)
{
    return (mote_particle_details){0};
}

mote_target_desc mote_target_desc_defaults(void)
{
    return (mote_target_desc){0};
}

mote_retarget_desc mote_retarget_desc_defaults(void)
{
    return (mote_retarget_desc){0};
}

mote_pixels mote_pixels_defaults(void)
{
    return (mote_pixels){0};
}

mote_view mote_view_defaults(void)
{
    return (mote_view){.width = 1920, .height = 1080};
}
