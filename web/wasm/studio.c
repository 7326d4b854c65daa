/* What only the studio asks. One instance holds a plan with no particles, which checks each edit and says
 * what every control shows. */
#include "bake/page.h"
#include "handover.h"
#include "moment/keyed.h"
#include "moment/shot.h"
#include "prepare/prepare.h"

bool EXPORT(put_here)(const char *path, const char *value)
{
    return mote_script_put(web.script, path, value, &web.error);
}

bool EXPORT(add_place)(const char *path)
{
    return mote_script_touch(web.script, path, &web.error);
}

bool EXPORT(take_program)(const char *name)
{
    return web_take_effect(web.script, name);
}

/* After a failure, the old plan stays. */
bool EXPORT(plan)(void)
{
    mote_scene *plan = mote_scene_plan(web.script, &web.error);
    if (plan) {
        mote_scene_destroy(web.scene);
        web.scene = plan;
    }
    return plan;
}

/* The caller releases it. */
char *EXPORT(print_script)(void)
{
    const size_t size = mote_script_print(web.script, NULL, 0) + 1;
    char *text = web_allocate(size);
    if (text)
        mote_script_print(web.script, text, size);
    return text;
}

/* It lasts until the next call. */
const char *EXPORT(value_at)(const char *path)
{
    static char text[1 << 16];
    return mote_script_get(web.scene->script, path, text, sizeof text, &web.error) ? text : NULL;
}

bool EXPORT(is_keyable)(const char *key)
{
    mote_option_name name;
    return mote_option_find(key, MOTE_IN_KEY, &name, NULL) && mote_option_is_keyable(name.id);
}

static const mote_track *keys_named(const mote_track *track, const mote_option_name *name)
{
    while (track && (track->reaction || track->name.id != name->id || strcmp(track->name.param, name->param)))
        track = track->next;
    return track;
}

/* The number of channels, and then each, until the next call. NULL for an option with no keys. */
const float *EXPORT(keyed_value)(uint32_t body, const char *key, double time)
{
    static float result[1 + MOTE_MOST_CHANNELS];
    const mote_scene *scene = web.scene;
    mote_option_name name;
    if (!mote_option_find(key, MOTE_IN_KEY, &name, NULL))
        return NULL;
    const mote_track *found = keys_named(scene->camera_tracks, &name);
    found = found ? found : keys_named(scene->bodies[body].tracks, &name);
    found = found ? found : keys_named(scene->tracks, &name);
    if (!found)
        return NULL;
    mote_track alone = *found;
    alone.next = NULL;
    mote_options options = scene->bodies[body].options;
    double channels[MOTE_MOST_CHANNELS];
    mote_apply_tracks(scene, &alone, NULL, time, &options);
    mote_channels_of(&options, &name, alone.channels, channels);
    result[0] = (float)alone.channels;
    for (uint32_t i = 0; i < alone.channels; i++)
        result[1 + i] = (float)channels[i];
    return result;
}

enum { SCENE_KEYS = -1, CAMERA_KEYS = -2 };

double EXPORT(key_time)(int body, uint32_t index)
{
    const mote_scene *scene = web.scene;
    return (body == SCENE_KEYS    ? scene->keys
            : body == CAMERA_KEYS ? scene->camera_keys
                                  : scene->bodies[body].keys)
        .times[index];
}

static const mote_step *step_of(uint32_t body, uint32_t index)
{
    const mote_step *step = web.scene->bodies[body].steps;
    while (index--)
        step = step->next;
    return step;
}

const char *EXPORT(step_effect)(uint32_t body, uint32_t step)
{
    return mote_effect_of(web.scene, step_of(body, step)->options.effect)->name;
}

bool EXPORT(step_is_reversed)(uint32_t body, uint32_t step)
{
    return step_of(body, step)->options.reverse;
}

/* Seconds that its quickest particle takes, as written. */
double EXPORT(step_shortest)(uint32_t body, uint32_t step)
{
    return step_of(body, step)->options.duration[0];
}

/* Which item of that list it was made from, or -1. */
static int item_for(uint32_t body, uint32_t step, mote_list list)
{
    const mote_node *wanted = step_of(body, step)->node;
    int index = 0;
    for (const mote_node *node = mote_body_list(web.scene, &web.scene->bodies[body], list); node;
         node = node->next, index++)
        if (node == wanted)
            return index;
    return -1;
}

int EXPORT(step_in_timeline)(uint32_t body, uint32_t step)
{
    return item_for(body, step, MOTE_LIST_TIMELINE);
}

int EXPORT(step_in_shapes)(uint32_t body, uint32_t step)
{
    return item_for(body, step, MOTE_LIST_SHAPES);
}

double EXPORT(body_length)(uint32_t body)
{
    return web.scene->bodies[body].length;
}

double EXPORT(body_delay)(uint32_t body)
{
    return web.scene->bodies[body].options.delay;
}

double EXPORT(body_pace)(uint32_t body)
{
    return web.scene->bodies[body].pace;
}

/* The rest are for a scene with particles. */

/* It takes what give_script gave. */
bool EXPORT(rescript)(void)
{
    return web_take_script() && mote_scene_rescript(web.scene, web.script, &web.error);
}

double EXPORT(framed_azimuth)(double time)
{
    return mote_framing_at(web.scene, time).azimuth;
}

double EXPORT(framed_elevation)(double time)
{
    return mote_framing_at(web.scene, time).elevation;
}

double EXPORT(camera_distance)(double time, uint32_t width, uint32_t height)
{
    mote_scene keyed;
    mote_camera camera;
    mote_keyed_scene(web.scene, time, (double)width / height, &keyed);
    mote_camera_at(&keyed, &(mote_view){.width = width, .height = height}, time, &camera, NULL);
    return camera.distance;
}

static bool give_bytes(void *user, const void *data, size_t size, mote_error *error)
{
    (void)user, (void)error;
    page_give(data, size);
    return true;
}

bool EXPORT(give_baked)(void)
{
    return mote_bake(web.scene, (mote_sink){give_bytes, NULL}, &web.error);
}

bool EXPORT(give_page)(const char *title, const char *script, const char *compiler,
                       const char *source_drawing, const char *riding, const char *webgpu,
                       const char *webgpu_script)
{
    const mote_page_desc desc = {.title = title,
                                 .title_length = strlen(title),
                                 .script = script,
                                 .script_size = strlen(script),
                                 .compiler = compiler,
                                 .source_drawing = source_drawing,
                                 .riding = riding,
                                 .webgpu = webgpu,
                                 .webgpu_script = webgpu_script};
    return mote_bake_page(web.scene, &desc, (mote_sink){give_bytes, NULL}, &web.error);
}
