/* Changing a running scene, and surviving whatever goes wrong. */
#include "motion/effects.h"
#include "support/scenes.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 3000 };

static bool send(mote_scene *scene, double time, const char *effect, const char *shape, mote_error *error)
{
    float *positions = test_positions(scene, time);
    const mote_target_desc desc = {
        .shape = shape, .positions = positions, .count = mote_scene_particle_count(scene, 0)};
    mote_target *target = shape ? mote_target_create(mote_scene_script(scene), &desc, error) : NULL;
    free(positions);
    return (target || !shape) &&
           mote_scene_retarget(scene, &(mote_retarget_desc){.time = time, .effect = effect, .target = target},
                               error);
}

/* The third fault of the originals: a second morph snaps, or restarts from the cloud. */
static void an_interrupted_morph_carries_on_at_its_place_and_speed(void **state)
{
    (void)state;
    const double when = 2.2, tick = 1 / 256.0;
    const mote_view view = {.time = when, .width = 200, .height = 200};
    mote_scene *scene =
        test_scene("shapes.0=shape:torus shapes.1=shape:figure count=%d drift=1 look=glow", COUNT);
    float *before = test_positions(scene, when), *would_be = test_positions(scene, when + tick);
    const test_picture old = test_draw(NULL, scene, view);
    mote_error error;
    assert_ok(send(scene, when, NULL, "shape:cube", &error), error);
    float *after = test_positions(scene, when), *goes_on = test_positions(scene, when + tick);
    const test_picture new = test_draw(NULL, scene, view);
    assert_between(test_largest_move(before, after, COUNT), 0, 1e-4);
    assert_between(test_largest_move(would_be, goes_on, COUNT), 0,
                   0.05 * test_largest_move(before, would_be, COUNT));
    assert_between(test_psnr(old.rgba, new.rgba, 4 * 200 * 200), 38, INFINITY);

    assert_true(mote_scene_set(scene, "drift", "0", NULL));
    float *end = test_positions(scene, 100);
    for (size_t i = 0; i < 3 * (size_t)COUNT; i += 3)
        assert_between(fmaxf(fmaxf(fabsf(end[i]), fabsf(end[i + 1] - 0.5f)), fabsf(end[i + 2])), 0.4999,
                       0.5001);
    free(before), free(would_be), free(after), free(goes_on), free(end), free(old.rgba), free(new.rgba);
    mote_scene_destroy(scene);
}

static void any_effect_can_interrupt_any_other(void **state)
{
    (void)state;
    mote_scene *scene = test_scene("shapes.0=shape:torus shapes.1=shape:cube count=300");
    float *home = test_positions(scene, 4);
    mote_error error;
    double time = 1;
    for (int pair = 0; pair < 2 * MOTE_EFFECT_COUNT * MOTE_EFFECT_COUNT; pair++) {
        const char *effect =
            mote_effects[pair % 2 ? pair / 2 % MOTE_EFFECT_COUNT : pair / 2 / MOTE_EFFECT_COUNT].name;
        time += 0.9;
        float *before = test_positions(scene, time);
        assert_ok(send(scene, time, effect, NULL, &error), error);
        float *after = test_positions(scene, time + 1e-6);
        if (test_largest_move(before, after, 300) > 3e-3)
            fail_msg("%s starts with a jump of %g", effect, test_largest_move(before, after, 300));
        free(before), free(after);
    }
    assert_ok(send(scene, time + 1, "rebuild", NULL, &error), error);
    float *end = test_positions(scene, time + 100);
    assert_true(test_largest_move(home, end, 300) == 0);
    free(home), free(end);
    mote_scene_destroy(scene);
}

static void ten_thousand_retargets_leave_memory_flat(void **state)
{
    (void)state;
    const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    test_memory memory = {0};
    const mote_host host = test_counting_host(&memory);
    mote_scene *scene = test_scene_with(&host, NULL, "shape=shape:cube count=16 lighting=0 sparkle=0");
    mote_script *script = mote_script_create(&host, NULL);
    assert_true(test_set_all(script, "shape=mine lighting=0 sparkle=0", NULL));
    assert_true(mote_script_add_mesh(
        script, "mine", &(mote_mesh){.vertex_count = 3, .positions = corners, .triangle_count = 1}, NULL));
    size_t settled = 0;
    for (int i = 1; i <= 10000; i++) {
        float *positions = test_positions(scene, i);
        const mote_target_desc desc = {.shape = "mine", .positions = positions, .count = 16};
        const mote_retarget_desc step = {.time = i,
                                         .options = "duration=2,3",
                                         .target = i % 10 ? NULL : mote_target_create(script, &desc, NULL)};
        assert_true(mote_scene_retarget(scene, &step, NULL));
        free(positions);
        settled = i == 100 ? memory.live_bytes : settled;
    }
    assert_int_equal(memory.live_bytes, settled);
    mote_script_destroy(script);
    mote_scene_destroy(scene);
    assert_int_equal(memory.live_blocks, 0);
}

static void count_runs(void *user, mote_job *job, void *context, uint32_t count)
{
    ++*(int *)user;
    while (count--)
        job(context, count);
}

static void a_target_can_have_threads_of_its_own(void **state)
{
    (void)state;
    enum { MANY = 40000 };
    int runs = 0;
    mote_scene *scene = test_scene("shape=shape:cube static=true count=%d", MANY);
    float *positions = test_positions(scene, 0);
    const mote_target_desc desc = {.shape = "shape:torus",
                                   .positions = positions,
                                   .count = MANY,
                                   .jobs = &(mote_jobs){count_runs, 3, &runs}};
    mote_target *target = mote_target_create(mote_scene_script(scene), &desc, NULL);
    assert_true(runs > 0 && target &&
                mote_scene_retarget(scene, &(mote_retarget_desc){.target = target}, NULL));
    free(positions);
    mote_scene_destroy(scene);
}

static void options_change_live_unless_they_need_new_particles(void **state)
{
    (void)state;
    mote_scene *scene = test_scene("shapes.0=shape:torus shapes.1=shape:cube count=100");
    mote_error error;
    assert_ok(mote_scene_set(scene, "duration", "10", &error) &&
                  mote_scene_set(scene, "effect", "explode", &error),
              error);
    assert_true(mote_scene_transition(scene, 0).duration == 10);
    static const char *const refused[][2] = {
        {"count", "200"}, {"seed", "1"}, {"shapes.1", "shape:knot"}, {"sampling", "volume"}};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        assert_false(mote_scene_set(scene, refused[i][0], refused[i][1], &error));
        assert_int_equal(error.kind, MOTE_ERROR_UNSUPPORTED);
    }
    assert_int_equal(mote_scene_particle_count(scene, 0), 100);
    mote_scene_destroy(scene);
}

static bool use_everything(const mote_host *host, void *context, mote_error *error)
{
    (void)context;
    static uint8_t rgba[4 * 40 * 30];
    mote_script *script = mote_script_create(host, error);
    mote_scene *scene = NULL;
    mote_cpu *cpu = NULL;
    const bool done =
        script && mote_script_add_image(script, "dot", &(mote_image){1, 1, (const uint8_t *)"abcd"}, error) &&
        test_set_all(
            script,
            "count=300 shapes.0=shape:cube shapes.1=shape:galaxy effect=crumble look=solid pair_color=1 "
            "sprite_image=dot clones.0.delay=1 camera.keys.0.zoom=2",
            error) &&
        (scene = mote_scene_create(script, NULL, error)) && mote_scene_set(scene, "reach", "2", error) &&
        send(scene, 2, "vortex", "shape:cube", error) && send(scene, 3, "explode", NULL, error) &&
        (cpu = mote_cpu_create(host, error)) &&
        mote_cpu_draw(cpu, scene, &(mote_view){.time = 4, .width = 40, .height = 30},
                      &(mote_pixels){.rgba = rgba}, error);
    mote_cpu_destroy(cpu);
    mote_scene_destroy(scene);
    mote_script_destroy(script);
    return done;
}

static void each_failed_allocation_is_a_clean_error(void **state)
{
    (void)state;
    test_each_allocation_failing(use_everything, NULL);
}

static bool refuse(void *user, const char *stage, float fraction)
{
    (void)stage, (void)fraction;
    return ++*(int *)user < 2;
}

static void preparation_can_be_cancelled_or_refused_beforehand(void **state)
{
    (void)state;
    int calls = 0;
    test_memory memory = {0};
    mote_host host = test_counting_host(&memory);
    host.progress = refuse;
    host.progress_user = &calls;
    mote_script *script = mote_script_create(&host, NULL);
    mote_error error;
    assert_true(test_set_all(script, "shapes.0=shape:cube shapes.1=shape:torus count=1000", NULL));
    assert_null(mote_scene_create(script, NULL, &error));
    assert_int_equal(error.kind, MOTE_ERROR_CANCELLED);

    assert_true(test_set_all(script, "count=1G stored=1G", NULL));
    assert_null(mote_scene_create(script, &(mote_scene_desc){.graphics_memory_limit = 2400000000U}, &error));
    assert_non_null(strstr(error.message, "graphics memory"));
    assert_non_null(strstr(error.message, "a count of 90000000 would fit"));
    assert_between((double)memory.peak_bytes, 0, 2e7);
    mote_script_destroy(script);
    assert_int_equal(memory.live_blocks, 0);
}

static void the_memory_estimate_covers_the_peak(void **state)
{
    (void)state;
    enum { MANY = 400000, FIXED_BYTES = 6000000 };
    test_memory memory = {0};
    const mote_host host = test_counting_host(&memory);
    mote_scene *scene =
        test_scene_with(&host, NULL, "shapes.0=shape:cube shapes.1=shape:sphere count=%d", MANY);
    assert_between((double)memory.live_bytes / MANY, 24, 25);
    assert_between((double)memory.peak_bytes, 0, 64.0 * MANY + FIXED_BYTES);
    assert_null(mote_scene_create(mote_scene_script(scene),
                                  &(mote_scene_desc){.memory_limit = memory.peak_bytes - FIXED_BYTES}, NULL));
    mote_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interrupted_morph_carries_on_at_its_place_and_speed),
        cmocka_unit_test(any_effect_can_interrupt_any_other),
        cmocka_unit_test(ten_thousand_retargets_leave_memory_flat),
        cmocka_unit_test(a_target_can_have_threads_of_its_own),
        cmocka_unit_test(options_change_live_unless_they_need_new_particles),
        cmocka_unit_test(each_failed_allocation_is_a_clean_error),
        cmocka_unit_test(preparation_can_be_cancelled_or_refused_beforehand),
        cmocka_unit_test(the_memory_estimate_covers_the_peak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
