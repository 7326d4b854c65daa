/* The CPU renderer's bytes depend on nothing but the scene and the view. */
#include "motion/effects.h"
#include "render/cpu/canvas.h"
#include "support/scenes.h"
#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/looks.h"

enum { WIDTH = 203, HEIGHT = 117, BYTES = 4 * WIDTH * HEIGHT };

static void assert_same_everywhere(const char *options)
{
    const mote_view view = {.time = 2.1, .width = WIDTH, .height = HEIGHT};
    uint8_t *first = NULL;
    for (mote_isa isa = MOTE_ISA_PORTABLE; isa <= MOTE_ISA_AVX512; isa++) {
        mote_host host = mote_host_defaults();
        mote_pool *pool = mote_pool_create(&host, 1 + 3 * isa, NULL);
        host.jobs = mote_pool_jobs(pool);
        host.isa = isa < host.isa ? isa : host.isa;
        mote_scene *scene = test_scene_with(&host, NULL, LOOK_BASE "%s", options);
        uint8_t *rgba = test_draw(&host, scene, view).rgba;
        first = first ? first : rgba;
        if (memcmp(first, rgba, BYTES) != 0 || memcmp(rgba, rgba + 4, BYTES - 4) == 0)
            fail_msg("%s is blank, or differs with instruction set %d", options, isa);
        if (rgba != first)
            free(rgba);
        mote_scene_destroy(scene);
        mote_pool_destroy(pool);
    }
    free(first);
}

static void threads_and_instruction_sets_give_the_same_bytes(void **state)
{
    (void)state;
    for (int look = 0; look < LOOK_COUNT; look++)
        assert_same_everywhere(every_look[look]);
    for (mote_effect_id effect = 0; effect < MOTE_EFFECT_COUNT; effect++) {
        char options[64] = "count=1500 effect=";
        assert_same_everywhere(strncat(options, mote_effects[effect].name, 32));
    }
}

/* One renderer goes through every look and back and forth in time, with its last frame left standing. */
static void a_frame_owes_nothing_to_those_before(void **state)
{
    (void)state;
    static uint8_t rgba[BYTES];
    static const double times[] = {0, 4, 2.1};
    mote_host host = mote_host_defaults();
    mote_pool *pool = mote_pool_create(&host, 3, NULL);
    host.jobs = mote_pool_jobs(pool);
    mote_cpu *cpu = mote_cpu_create(&host, NULL);
    for (int look = 0; look < LOOK_COUNT; look++) {
        mote_scene *scene = test_scene(LOOK_BASE "%s", every_look[look]);
        mote_view view = {.width = WIDTH, .height = HEIGHT};
        for (size_t i = 0; i < sizeof times / sizeof *times; i++) {
            view.time = times[i];
            assert_true(mote_cpu_draw(cpu, scene, &view,
                                      &(mote_pixels){.rgba = rgba, .hold_last_frame = true}, NULL));
        }
        view.time += 3 * mote_scene_period(scene);
        const test_picture alone = test_draw(NULL, scene, view);
        if (memcmp(alone.rgba, rgba, BYTES) != 0)
            fail_msg("%s depends on earlier frames, or on which loop it is", every_look[look]);
        free(alone.rgba);
        mote_scene_destroy(scene);
    }
    mote_cpu_destroy(cpu);
    mote_pool_destroy(pool);
}

static void frames_after_the_first_allocate_nothing(void **state)
{
    (void)state;
    static uint8_t rgba[BYTES];
    test_memory memory = {0};
    const mote_host host = test_counting_host(&memory);
    mote_scene *scene = test_scene_with(&host, NULL, LOOK_BASE "effect=dissolve look=solid count=1000");
    mote_cpu *cpu = mote_cpu_create(&host, NULL);
    size_t calls = 0;
    for (int frame = 0; frame < 25; frame++) {
        assert_true(mote_cpu_draw(cpu, scene, &(mote_view){.time = frame, .width = WIDTH, .height = HEIGHT},
                                  &(mote_pixels){.rgba = rgba}, NULL));
        calls = frame ? calls : memory.calls;
    }
    assert_int_equal(memory.calls, calls);
    mote_cpu_destroy(cpu);
    mote_scene_destroy(scene);
}

static void any_size_and_stride_stays_inside_the_pixels(void **state)
{
    (void)state;
    static const uint32_t sizes[][2] = {{1, 1}, {31, 17}, {33, 400}, {700, 3}};
    mote_scene *scene = test_scene(LOOK_BASE "count=500 size=5 camera.zoom=2");
    mote_cpu *cpu = mote_cpu_create(NULL, NULL);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        const mote_view view = {.time = 2, .width = sizes[i][0], .height = sizes[i][1]};
        const size_t row = 4 * (size_t)view.width, stride = row + 5;
        uint8_t *wide = memset(malloc(stride * view.height), 0xab, stride * view.height);
        const test_picture tight = test_draw(NULL, scene, view);
        assert_true(mote_cpu_draw(cpu, scene, &view, &(mote_pixels){.rgba = wide, .stride = stride}, NULL));
        for (size_t y = 0; y < view.height; y++) {
            assert_memory_equal(wide + y * stride, tight.rgba + y * row, row);
            assert_memory_equal(wide + y * stride + row, "\xab\xab\xab\xab\xab", 5);
        }
        assert_false(mote_cpu_draw(cpu, scene, &view, &(mote_pixels){.rgba = wide, .stride = row - 1}, NULL));
        assert_false(mote_cpu_draw(cpu, scene, &(mote_view){.time = NAN, .width = 1, .height = 1},
                                   &(mote_pixels){.rgba = wide}, NULL));
        free(wide), free(tight.rgba);
    }
    mote_cpu_destroy(cpu);
    mote_scene_destroy(scene);
}

/* Some processors take a hundred times as long over a denormal number. */
static void stages_do_not_underflow(void **state)
{
    (void)state;
    static const char *const cases[] = {"effect=morph", "effect=crumble", "shed=0.3"};
    mote_batch batch = {0};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        mote_scene *scene = test_scene(LOOK_BASE "look=glow %s", cases[i]);
        const mote_view view = {.time = 2.1, .width = WIDTH, .height = HEIGHT};
        mote_frame frame;
        assert_true(mote_frame_begin(scene, &view, &frame, NULL));
        for (mote_draw draw = {0}; mote_frame_next(&frame, &draw);) {
            mote_moment_bind(&draw.moment, &batch);
            feclearexcept(FE_UNDERFLOW);
            for (batch.first = 0; batch.first + MOTE_BATCH <= draw.moment.from->count;
                 batch.first += MOTE_BATCH) {
                mote_move_batch_portable(&batch, &draw.moment.uniforms, draw.moment.stages);
                mote_shade_batch_portable(&batch, &draw.moment.uniforms, draw.moment.stages);
            }
            if (fetestexcept(FE_UNDERFLOW))
                fail_msg("%s underflows", cases[i]);
        }
        mote_scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_instruction_sets_give_the_same_bytes),
        cmocka_unit_test(a_frame_owes_nothing_to_those_before),
        cmocka_unit_test(frames_after_the_first_allocate_nothing),
        cmocka_unit_test(any_size_and_stride_stays_inside_the_pixels),
        cmocka_unit_test(stages_do_not_underflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
