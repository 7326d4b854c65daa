/* Crumbles a mesh from our own arrays, and reads the particles into our own buffer.
 *   cc evaluate.c $(pkg-config --cflags --libs motefx) */
#include <motefx/motefx.h>
#include <stdio.h>

int main(void)
{
    const float corners[] = {-1, 0, -1, 1, 0, -1, 0, 0, 1, 0, 2, 0};
    const uint32_t faces[] = {0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0};
    const mote_mesh mesh = {.vertex_count = 4, .positions = corners, .triangle_count = 4, .indices = faces};
    static float positions[10000][3];
    mote_error error;
    mote_script *script = mote_script_create(NULL, &error);
    bool ok = script && mote_script_add_mesh(script, "pyramid", &mesh, &error) &&
              mote_script_set(script, "shape", "pyramid", &error) &&
              mote_script_set(script, "effect", "crumble", &error) &&
              mote_script_set(script, "count", "10k", &error);
    mote_scene *scene = ok ? mote_scene_create(script, NULL, &error) : NULL;
    ok = scene;
    for (int time = 0; ok && time < mote_scene_period(scene); time++) {
        ok = mote_scene_evaluate(
            scene, 0, time,
            &(mote_particles){.first = 0, .count = 10000, .positions = *positions, .colors = NULL}, &error);
        float top = 0;
        for (int i = 0; i < 10000; i++)
            top = positions[i][1] > top ? positions[i][1] : top;
        printf("%2d s: %.2f high\n", time, top);
    }
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    mote_scene_destroy(scene);
    mote_script_destroy(script);
    return !ok;
}
