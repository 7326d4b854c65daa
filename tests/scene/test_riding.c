/* Particles on a shape that moves, and those that stream off one. tests/cli/riding.test.mjs has animated
 * files. */
#include "bake/bake.h"
#include "support/scenes.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define RUNNER "shape=shape:figure animate=true animation=Run count=3000 "

static test_picture picture_of(const mote_scene *scene, double time)
{
    return test_draw(NULL, scene, (mote_view){.time = time, .width = 160, .height = 90});
}

static double difference(const mote_scene *a, double a_time, const mote_scene *b, double b_time)
{
    const test_picture first = picture_of(a, a_time), second = picture_of(b, b_time);
    const double mean = test_mean_difference(first, second);
    free(first.rgba);
    free(second.rgba);
    return mean;
}

static void a_loop_has_no_seam_and_stands_on_the_floor(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(RUNNER "effect=hold shed=1");
    const double period = mote_scene_period(scene), brief = 1e-3;
    assert_between(test_largest_move_between(scene, period - brief, brief), 1e-4, 0.02);
    assert_between(difference(scene, period - brief, scene, brief), 0,
                   2 * difference(scene, brief, scene, 3 * brief));
    float low = 1, high = 0;
    for (int i = 0; i < 30; i++) {
        float *at = test_positions(scene, 0.025 * i);
        for (size_t k = 1; k < 3 * mote_scene_particle_count(scene, 0); k += 3) {
            low = fminf(low, at[k]);
            high = fmaxf(high, at[k]);
        }
        free(at);
    }
    assert_between(low, -0.003, 0.005);
    assert_between(high, 0.99, 1.003);
    mote_scene_destroy(scene);
}

/* A jump in place or in speed would show in the second difference. */
static double largest_jolt(const mote_scene *scene, double time, double interval)
{
    float *at[3];
    for (int i = 0; i < 3; i++)
        at[i] = test_positions(scene, time + i * interval);
    const size_t count = mote_scene_particle_count(scene, 0);
    for (size_t k = 0; k < 3 * count; k++)
        at[0][k] = (at[0][k] + at[2][k]) / 2;
    const double jolt = 2 * test_largest_move(at[0], at[1], count) / interval;
    for (int i = 0; i < 3; i++)
        free(at[i]);
    return jolt;
}

static void particles_leave_and_land_at_the_speed_of_their_spots(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(
        RUNNER
        "loop=false timeline.0=morph timeline.0.start=1.013 timeline.0.duration=2 timeline.0.animation=Walk "
        "timeline.0.spread=0 timeline.0.turbulence=0 period=4");
    mote_scene *still = test_scene(RUNNER "loop=false effect=hold");
    const double interval = 0.002;
    assert_between(test_largest_move_between(scene, 1.013, 1.013 + interval) / interval, 1.5, 6);
    assert_between(largest_jolt(scene, 1.013 - interval, interval), 0, 0.3);
    assert_between(largest_jolt(scene, 3.013 - interval, interval), 0, 0.3);
    assert_between(test_largest_move_between(scene, 3.2, 3.7), 0.1, 1);
    float *leaving = test_positions(scene, 1.013), *riding = test_positions(still, 1.013);
    assert_between(test_largest_move(leaving, riding, 3000), 0, 1e-4);
    free(leaving);
    free(riding);
    mote_scene_destroy(still);
    mote_scene_destroy(scene);
}

static void no_effect_jumps_from_or_to_a_moving_shape(void **state)
{
    (void)state;
    static const char *const effects[] = {"crumble", "dissolve", "explode", "scatter", "vortex"};
    mote_scene *scene = test_scene(RUNNER);
    for (size_t i = 0; i < sizeof effects / sizeof *effects; i++) {
        mote_error error;
        assert_ok(mote_scene_set(scene, "effect", effects[i], &error), error);
        for (int step = 0; step < 100; step++) {
            const double time = mote_scene_period(scene) * step / 100;
            assert_between(test_largest_move_between(scene, time, time + 0.002), 0, 0.08);
        }
    }
    mote_scene_destroy(scene);
}

static void every_trail_option_shows(void **state)
{
    (void)state;
    static const char *const options[][2] = {
        {"shed", "0"},           {"trail.style", "streaks"}, {"trail.style", "ribbons"},
        {"trail.life", "0.5"},   {"trail.wind", "0,-1,0"},   {"trail.turbulence", "0.2"},
        {"trail.color", "blue"}, {"trail.glow", "3"}};
    mote_scene *usual = test_scene("shape=shape:torus count=3000 effect=hold camera.orbit=0 shed=1");
    assert_between(difference(usual, 1, usual, 1.3), 0.1, 255);
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        mote_scene *fresh = test_scene("shape=shape:torus count=3000 effect=hold camera.orbit=0 shed=1 %s=%s",
                                       options[i][0], options[i][1]);
        mote_scene *changed = test_scene("shape=shape:torus count=3000 effect=hold camera.orbit=0 shed=1");
        assert_true(mote_scene_set(changed, options[i][0], options[i][1], NULL));
        assert_between(difference(usual, 1, fresh, 1), 0.1, 255);
        assert_true(difference(changed, 1, fresh, 1) == 0);
        mote_scene_destroy(fresh);
        mote_scene_destroy(changed);
    }
    mote_scene_destroy(usual);
}

static void a_trail_fades_before_its_shape_has_gone_and_grows_once_it_is_back(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(
        RUNNER "shed=2 timeline.0=crumble timeline.0.start=1 timeline.0.duration=2 timeline.1=rebuild "
               "timeline.1.duration=2 period=7 camera.orbit=0");
    assert_between(difference(scene, 2.9995, scene, 3), 0, 0.06);
    assert_between(difference(scene, 4.9995, scene, 5.0005), 0, 2 * difference(scene, 5.001, scene, 5.002));
    mote_scene_destroy(scene);
}

typedef struct buffer {
    char *bytes;
    size_t size;
} buffer;

static bool append(void *user, const void *data, size_t size, mote_error *error)
{
    (void)error;
    buffer *out = user;
    char *grown = realloc(out->bytes, out->size + size);
    assert_non_null(grown);
    out->bytes = grown;
    memcpy(grown + out->size, data, size);
    out->size += size;
    return true;
}

static void a_baked_scene_rides_the_same(void **state)
{
    (void)state;
    mote_scene *scene = test_scene(RUNNER "effect=hold at_rest=source");
    buffer file = {0};
    mote_error error;
    assert_ok(mote_bake(scene, (mote_sink){append, &file}, &error), error);
    mote_scene *baked = mote_scene_from_baked(NULL, file.bytes, file.size, NULL, &error);
    assert_ok(baked, error);
    float *before = test_positions(scene, 0.3), *after = test_positions(baked, 0.3);
    assert_between(test_largest_move(before, after, 3000), 0, 0.002);
    assert_between(difference(scene, 0.3, baked, 0.3), 0, 0.05);
    assert_between(difference(baked, 0.3, baked, 0.5), 0.5, 255);
    free(before);
    free(after);
    free(file.bytes);
    mote_scene_destroy(baked);
    mote_scene_destroy(scene);
}

/* A unit square that faces +z. Its top follows the second joint. */
static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0},
                   weights[] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
static const uint32_t indices[] = {0, 1, 2, 2, 1, 3};
static const uint16_t joints[16] = {[8] = 1, [12] = 1};
static const mote_mesh square = {.vertex_count = 4,
                                 .positions = corners,
                                 .triangle_count = 2,
                                 .indices = indices,
                                 .id = 7,
                                 .joint_count = 2,
                                 .joints = joints,
                                 .weights = weights};

static void shift_top(mote_scene *scene, double time, float z)
{
    const float matrices[32] = {1, [5] = 1, [10] = 1, [15] = 1, 1, [21] = 1, [26] = 1, [30] = z, 1};
    mote_error error;
    assert_ok(mote_scene_pose(scene,
                              &(mote_pose_desc){.id = 7, .time = time, .joints = matrices, .joint_count = 2},
                              &error),
              error);
}

static void particles_follow_the_callers_joints_and_remember_them(void **state)
{
    (void)state;
    mote_scene *scene =
        test_scene_with(NULL, &square, "shape=mine animate=true fit=none count=500 effect=hold");
    for (int frame = 0; frame <= 400; frame++)
        shift_top(scene, frame / 70.0, (float)frame / 700);
    float *at = test_positions(scene, 3);
    for (size_t i = 0; i < 500; i++)
        assert_between(at[3 * i + 2] - at[3 * i + 1] * 400 / 700, -1e-3, 1e-3);
    /* They leave at once, and coast on from there, whatever the joints then do. */
    assert_true(mote_scene_retarget(
        scene,
        &(mote_retarget_desc){.time = 400 / 70.0, .options = "duration=100;spread=0;turbulence=0;swirl=0"},
        NULL));
    for (int frame = 401; frame <= 470; frame++)
        shift_top(scene, frame / 70.0, frame < 405 ? (float)frame / 700 : -1);
    float *later = test_positions(scene, 470 / 70.0);
    for (size_t i = 0; i < 500; i++)
        assert_between(later[3 * i + 2] - at[3 * i + 2], 0.005 * at[3 * i + 1] - 1e-3,
                       0.015 * at[3 * i + 1] + 1e-3);
    mote_error error;
    assert_false(
        mote_scene_pose(scene, &(mote_pose_desc){.id = 7, .joints = corners, .joint_count = 0}, &error));
    assert_non_null(strstr(error.message, "has 2 joints"));
    free(at);
    free(later);
    mote_scene_destroy(scene);
}

static void the_callers_vertices_move_particles_and_turn_their_normals(void **state)
{
    (void)state;
    const mote_mesh mesh = {.vertex_count = 4,
                            .positions = corners,
                            .triangle_count = 2,
                            .indices = indices,
                            .deformed_count = 4};
    mote_scene *scene =
        test_scene_with(NULL, &mesh, "shape=mine animate=true fit=none count=100 effect=hold");
    float lying[] = {0, 0, 0, 1, 0, 0, 0, 0, -2, 1, 0, -2}, places[300], normals[300];
    assert_true(mote_scene_pose(scene, &(mote_pose_desc){.positions = lying, .position_count = 4}, NULL));
    assert_true(mote_scene_evaluate_details(scene, 0, 0, &(mote_particles){.count = 100, .positions = places},
                                            &(mote_particle_details){.normals = normals}, NULL));
    for (size_t i = 0; i < 100; i++) {
        assert_between(places[3 * i + 1], -1e-3, 1e-3);
        assert_between(places[3 * i + 2], -2, 0);
        assert_between(fabsf(normals[3 * i + 1]), 0.99, 1.01);
    }
    lying[4] = NAN;
    assert_false(mote_scene_pose(scene, &(mote_pose_desc){.positions = lying, .position_count = 4}, NULL));
    mote_scene_destroy(scene);
}

static bool prepare_moving_square(const mote_host *host, void *context, mote_error *error)
{
    (void)context;
    mote_script *script = mote_script_create(host, error);
    mote_scene *scene =
        script && mote_script_add_mesh(script, "mine", &square, error) &&
                test_set_all(script, "shape=mine animate=true count=300 shed=1 at_rest=source effect=crumble",
                             error)
            ? mote_scene_create(script, NULL, error)
            : NULL;
    mote_scene_destroy(scene);
    mote_script_destroy(script);
    return scene;
}

static void memory_may_run_out(void **state)
{
    (void)state;
    test_each_allocation_failing(prepare_moving_square, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_has_no_seam_and_stands_on_the_floor),
        cmocka_unit_test(particles_leave_and_land_at_the_speed_of_their_spots),
        cmocka_unit_test(no_effect_jumps_from_or_to_a_moving_shape),
        cmocka_unit_test(every_trail_option_shows),
        cmocka_unit_test(a_trail_fades_before_its_shape_has_gone_and_grows_once_it_is_back),
        cmocka_unit_test(a_baked_scene_rides_the_same),
        cmocka_unit_test(particles_follow_the_callers_joints_and_remember_them),
        cmocka_unit_test(the_callers_vertices_move_particles_and_turn_their_normals),
        cmocka_unit_test(memory_may_run_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
