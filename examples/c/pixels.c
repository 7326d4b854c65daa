/* Draws into our own pixels, on every core. Halfway from a knot to a figure, it heads for a cube instead.
 *   cc pixels.c $(pkg-config --cflags --libs motefx)
 *   ./a.out | ffmpeg -f rawvideo -pixel_format rgba -video_size 640x360 -framerate 30 -i - out.mp4 */
#include <motefx/motefx.h>
#include <stdio.h>

enum { WIDTH = 640, HEIGHT = 360, FPS = 30, FRAMES = 6 * FPS, COUNT = 50000 };

static bool head_for(mote_scene *scene, const char *shape, double time, mote_error *error)
{
    static float positions[3 * COUNT];
    if (!mote_scene_evaluate(
            scene, 0, time,
            &(mote_particles){.first = 0, .count = COUNT, .positions = positions, .colors = NULL}, error))
        return false;
    /* The slow step. A live program does it on another thread, and retargets when it is ready. */
    const mote_target_desc desc = {.shape = shape, .positions = positions, .count = COUNT};
    mote_target *target = mote_target_create(mote_scene_script(scene), &desc, error);
    return target && mote_scene_retarget(scene, &(mote_retarget_desc){.time = time, .target = target}, error);
}

static bool play(mote_scene *scene, mote_cpu *cpu, mote_error *error)
{
    static uint8_t rgba[4 * WIDTH * HEIGHT];
    const mote_span morph = mote_scene_transition(scene, 0);
    const int halfway = (int)(FPS * (morph.start + morph.duration / 2));
    for (int frame = 0; frame < FRAMES; frame++) {
        const mote_view view = {.time = (double)frame / FPS, .width = WIDTH, .height = HEIGHT};
        if ((frame == halfway && !head_for(scene, "shape:cube", view.time, error)) ||
            !mote_cpu_draw(cpu, scene, &view, &(mote_pixels){.rgba = rgba}, error))
            return false;
        fwrite(rgba, sizeof rgba, 1, stdout);
    }
    return true;
}

int main(void)
{
    mote_error error;
    mote_host host = mote_host_defaults();
    mote_pool *pool = mote_pool_create(NULL, 0, &error);
    if (pool)
        host.jobs = mote_pool_jobs(pool);
    mote_script *script = mote_script_create(&host, &error);
    bool ok = script && mote_script_set(script, "shapes.0", "shape:knot", &error) &&
              mote_script_set(script, "shapes.1", "shape:figure", &error) &&
              mote_script_set(script, "count", "50k", &error);
    mote_scene *scene = ok ? mote_scene_create(script, NULL, &error) : NULL;
    mote_cpu *cpu = scene ? mote_cpu_create(&host, &error) : NULL;
    ok = cpu && play(scene, cpu, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    mote_cpu_destroy(cpu);
    mote_scene_destroy(scene);
    mote_script_destroy(script);
    mote_pool_destroy(pool);
    return !ok;
}
