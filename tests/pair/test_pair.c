#include "base/maths.h"
#include "optimum.h"
#include "pair/pair.h"
#include "support/testing.h"
#include <string.h>

typedef enum form { SPHERE, RING, SQUARE, SOLID, LINE, ONE_PLACE, CLUSTERS, FORMS } form;

/* Past this many, pairing works in tiles. */
enum { TILED = (1 << 18) + 77 };

static void random_point(form shape, uint32_t *state, float *out)
{
    float r[3];
    for (int k = 0; k < 3; k++)
        r[k] = mote_unit_float(mote_hash(++*state)) - 0.5f;
    const float x = cosf(2 * (float)MOTE_PI * r[0]), z = sinf(2 * (float)MOTE_PI * r[0]);
    const float girth = sqrtf(0.25f - r[1] * r[1]), radius = 0.35f + 0.15f * cosf(2 * (float)MOTE_PI * r[1]);
    const float places[FORMS][3] = {
        [SPHERE] = {girth * x, r[1], girth * z},
        [RING] = {radius * x, 0.15f * sinf(2 * (float)MOTE_PI * r[1]), radius * z},
        [SQUARE] = {r[0], r[1], 0},
        [SOLID] = {r[0], r[1], r[2]},
        [LINE] = {r[0], r[0], 0},
        [ONE_PLACE] = {1, 2, 3},
        [CLUSTERS] = {floorf(4 * r[0]) + r[2] / 50, floorf(3 * r[1]), r[0] / 50},
    };
    memcpy(out, places[shape], sizeof *places);
}

static mote_cloud random_cloud(form shape, size_t count, uint32_t seed)
{
    const mote_cloud cloud = {count, calloc(count + 1, 3 * sizeof(float)),
                              .colors = calloc(count + 1, sizeof(uint32_t))};
    uint32_t state = mote_hash(seed);
    for (size_t i = 0; i < count; i++) {
        random_point(shape, &state, cloud.positions + 3 * i);
        cloud.colors[i] = mote_hash(++state);
    }
    return cloud;
}

static void free_clouds(mote_cloud *a, mote_cloud *b)
{
    free(a->positions);
    free(a->colors);
    free(b->positions);
    free(b->colors);
}

/* Also checks that the result is a permutation. */
static uint32_t *paired_by(const mote_host *host, const mote_cloud *a, const mote_cloud *b,
                           mote_pair_desc desc)
{
    uint32_t *partner = calloc(a->count + 1, sizeof *partner);
    bool *taken = calloc(a->count + 1, sizeof *taken);
    mote_error error;
    assert_ok(mote_pair(host, a, b, &desc, partner, &error), error);
    for (size_t i = 0; i < a->count; i++) {
        assert_true(partner[i] < a->count && !taken[partner[i]]);
        taken[partner[i]] = true;
    }
    free(taken);
    return partner;
}

static uint32_t *paired(const mote_cloud *a, const mote_cloud *b, mote_pair_desc desc)
{
    const mote_host host = mote_host_defaults();
    return paired_by(&host, a, b, desc);
}

static double cost_of(const mote_cloud *a, const mote_cloud *b, mote_pairing pairing)
{
    uint32_t *partner = paired(a, b, (mote_pair_desc){.pairing = pairing});
    const double cost = pairing_cost(a, b, partner);
    free(partner);
    return cost;
}

static void every_pairing_is_a_permutation(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 200; seed++) {
        const size_t count = seed < 140 ? seed / 2 : mote_hash(seed) % 1200;
        mote_cloud a = random_cloud(seed % FORMS, count, seed),
                   b = random_cloud(seed / FORMS % FORMS, count, ~seed);
        const float units = (float[]){1, 1e-30f, 1e30f}[seed % 3];
        for (size_t i = 0; i < 3 * count; i++)
            a.positions[i] *= units;
        free(paired(&a, &b, (mote_pair_desc){mote_hash(seed + 1) % 4, seed % 5 ? 0.0f : 0.5f, seed}));
        free_clouds(&a, &b);
    }
}

static void paths_are_close_to_the_shortest(void **state)
{
    (void)state;
    static const struct {
        form from, to;
        double most, most_at_best;
    } cases[] = {{SPHERE, RING, 1.01, 1.003},
                 {SQUARE, SOLID, 1.01, 1.003},
                 {CLUSTERS, SPHERE, 1.005, 1.003},
                 {LINE, SQUARE, 1.005, 1.003},
                 {RING, RING, 1.3, 1.1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        mote_cloud a = random_cloud(cases[i].from, 1500, 1), b = random_cloud(cases[i].to, 1500, 2);
        const double cost = cost_of(&a, &b, MOTE_PAIRING_OPTIMAL), least = least_cost(&a, &b, cost);
        assert_between(cost / least, 1, cases[i].most);
        assert_between(cost_of(&a, &b, MOTE_PAIRING_BEST) / least, 1, cases[i].most_at_best);
        free_clouds(&a, &b);
    }
}

static void a_shuffled_and_moved_copy_is_matched_exactly(void **state)
{
    (void)state;
    enum { COUNT = 20011 };
    mote_cloud a = random_cloud(RING, COUNT, 1), b = random_cloud(RING, COUNT, 1);
    for (size_t i = 0; i < COUNT; i++)
        for (int k = 0; k < 3; k++)
            b.positions[3 * (i * 777 % COUNT) + k] = 3 * a.positions[3 * i + k] + 1;
    uint32_t *partner = paired(&a, &b, (mote_pair_desc){0});
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(partner[i], i * 777 % COUNT);
    free(partner);
    free_clouds(&a, &b);
}

static void index_and_random_pairings_do_as_they_say(void **state)
{
    (void)state;
    mote_cloud a = random_cloud(SOLID, 5000, 1), b = random_cloud(SOLID, 5000, 1);
    assert_true(cost_of(&a, &b, MOTE_PAIRING_INDEX) == 0);
    /* Two random points of a unit cube are a mean square of 1/2 apart. */
    assert_between(cost_of(&a, &b, MOTE_PAIRING_RANDOM), 0.48, 0.52);
    uint32_t *first = paired(&a, &b, (mote_pair_desc){MOTE_PAIRING_RANDOM, 0, 1});
    uint32_t *second = paired(&a, &b, (mote_pair_desc){MOTE_PAIRING_RANDOM, 0, 2});
    size_t alike = 0;
    for (size_t i = 1; i < a.count; i++)
        alike += first[i] == second[i] || first[i] == first[i - 1] + 1;
    assert_in_range(alike, 0, 12);
    free(first);
    free(second);
    free_clouds(&a, &b);
}

/* The black and white halves of a square change sides. Keeping every colour means moving half a side. */
static void color_counts_for_as_much_as_its_weight(void **state)
{
    (void)state;
    mote_cloud a = random_cloud(SQUARE, 4000, 1), b = random_cloud(SQUARE, 4000, 2);
    for (size_t i = 0; i < a.count; i++) {
        a.colors[i] = a.positions[3 * i] < 0 ? 0 : 0xffffff;
        b.colors[i] = b.positions[3 * i] < 0 ? 0xffffff : 0;
    }
    static const float weights[] = {0, 0.25f, 0.5f, 1, 100};
    for (size_t i = 0; i < sizeof weights / sizeof *weights; i++) {
        uint32_t *partner = paired(&a, &b, (mote_pair_desc){.color_weight = weights[i]});
        double kept = 0;
        for (size_t j = 0; j < a.count; j++)
            kept += a.colors[j] == b.colors[partner[j]];
        /* Strips of width s trade places when 3 s^2 falls short of the weight's square. */
        assert_between(kept / 4000 - fmin(2 * weights[i] / sqrt(3), 1), -0.06, 0.06);
        assert_between(pairing_cost(&a, &b, partner), 0, 0.265);
        free(partner);
    }
    free_clouds(&a, &b);
}

static void threads_and_instruction_sets_give_the_same_bytes(void **state)
{
    (void)state;
    mote_cloud a = random_cloud(SPHERE, 20000, 1), b = random_cloud(RING, 20000, 2);
    for (mote_isa isa = MOTE_ISA_PORTABLE; isa <= MOTE_ISA_AVX2; isa++) {
        const mote_pair_desc desc = {.color_weight = isa ? 0.2f : 0};
        mote_host host = mote_host_defaults();
        mote_pool *pool = mote_pool_create(&host, 3 + isa, NULL);
        assert_non_null(pool);
        host.jobs = mote_pool_jobs(pool);
        host.isa = MOTE_MIN(isa, host.isa);
        uint32_t *expected = paired(&a, &b, desc), *partner = paired_by(&host, &a, &b, desc);
        assert_memory_equal(partner, expected, a.count * sizeof *partner);
        free(expected);
        free(partner);
        mote_pool_destroy(pool);
    }
    free_clouds(&a, &b);
}

static void tiles_stay_short_lean_and_the_same_on_any_threads(void **state)
{
    (void)state;
    mote_cloud a = random_cloud(SPHERE, TILED, 1), b = random_cloud(SPHERE, TILED, 2);
    for (size_t i = 0; i < 3 * b.count; i++)
        b.positions[i] /= 2;
    test_memory memory = {0};
    mote_host host = test_counting_host(&memory);
    uint32_t *expected = paired_by(&host, &a, &b, (mote_pair_desc){0});
    assert_in_range(memory.peak_bytes, TILED, 24 * TILED);
    /* No path from one sphere to the other is shorter than 1/4. */
    assert_between(pairing_cost(&a, &b, expected) * 16, 0.9999, 1.003);
    mote_pool *pool = mote_pool_create(&host, 5, NULL);
    assert_non_null(pool);
    host.jobs = mote_pool_jobs(pool);
    uint32_t *partner = paired_by(&host, &a, &b, (mote_pair_desc){0});
    assert_memory_equal(partner, expected, a.count * sizeof *partner);
    mote_pool_destroy(pool);
    free(expected);
    free(partner);
    free_clouds(&a, &b);
}

static bool pair_with_itself(const mote_host *host, void *cloud, mote_error *error)
{
    static uint32_t partner[TILED];
    return mote_pair(host, cloud, cloud, &(mote_pair_desc){0}, partner, error);
}

static bool cancel_in_turn(void *reports_left, const char *stage, float fraction)
{
    assert_string_equal(stage, "pairing");
    assert_between(fraction, 0, 1);
    return (*(int *)reports_left)-- > 0;
}

static void failures_leave_nothing_behind(void **state)
{
    (void)state;
    mote_cloud small = random_cloud(RING, 500, 1), large = random_cloud(ONE_PLACE, TILED, 1);
    test_each_allocation_failing(pair_with_itself, &small);
    test_each_allocation_failing(pair_with_itself, &large);
    test_memory memory = {0};
    mote_host host = test_counting_host(&memory);
    mote_error error;
    host.progress = cancel_in_turn;
    for (int reports = 0; reports < 4; reports++) {
        host.progress_user = &(int){reports};
        assert_false(pair_with_itself(&host, &small, &error));
        assert_int_equal(error.kind, MOTE_ERROR_CANCELLED);
        assert_int_equal(memory.live_blocks, 0);
    }
    assert_false(mote_pair(&host, &small, &large, &(mote_pair_desc){0}, NULL, &error));
    assert_int_equal(error.kind, MOTE_ERROR_ARGUMENT);
    free_clouds(&small, &large);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pairing_is_a_permutation),
        cmocka_unit_test(paths_are_close_to_the_shortest),
        cmocka_unit_test(a_shuffled_and_moved_copy_is_matched_exactly),
        cmocka_unit_test(index_and_random_pairings_do_as_they_say),
        cmocka_unit_test(color_counts_for_as_much_as_its_weight),
        cmocka_unit_test(threads_and_instruction_sets_give_the_same_bytes),
        cmocka_unit_test(tiles_stay_short_lean_and_the_same_on_any_threads),
        cmocka_unit_test(failures_leave_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
