#include "moment/riding.h"

#include <math.h>

/* A one-shot stays on the last frame. */
uint32_t mote_film_frame_at(const mote_scene *scene, const mote_film *film, double time)
{
    if (film->frame_count == 1)
        return 0;
    const bool loops = scene->options.loop;
    const double speed = loops ? mote_looped_speed(film->speed, film->seconds, scene->period) : film->speed;
    const double frame =
        floor((film->start + speed * mote_wrap_time(scene, time)) * film->frame_count / film->seconds + 1e-3);
    return (uint32_t)(loops ? frame - floor(frame / film->frame_count) * film->frame_count
                            : MOTE_MIN(frame, film->frame_count - 1));
}

void mote_moment_film(const mote_scene *scene, double time, mote_moment *moment)
{
    for (int end = 0; end < (moment->stages & MOTE_STAGE(hold) ? 1 : 2); end++) {
        const mote_film *film = (end ? moment->to : moment->from)->film;
        if (!film)
            continue;
        const float *across = film->to_texel[0], *down = film->to_texel[1];
        *(end ? &moment->uniforms.to_film : &moment->uniforms.from_film) =
            (Film){.across = vec4(across[0], across[1], across[2], across[3]),
                   .down = vec4(down[0], down[1], down[2], down[3]),
                   .last_texel = vec2((float)film->width - 1, (float)film->height - 1)};
        moment->films[end] = (mote_film_texels){mote_film_frame(film, mote_film_frame_at(scene, film, time)),
                                                film->width, film->width * film->height - 1};
        moment->painting |= end ? MOTE_STAGE(film_to) : MOTE_STAGE(film_from);
    }
}
