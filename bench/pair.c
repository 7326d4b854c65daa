/* Time, cost and peak memory of pairing. Times are the least, and costs the mean and the worst, of
 * several seeds. OPTIMUM is the least cost if it is known, or "find", which takes minutes. */
#include "pair/pair.h"
#include "../tests/pair/optimum.h"
#include "preparing.h"

enum { PATCH = 4096 };

/* A file of exactly that many points is taken as it is. */
static mote_cloud make_cloud(bench *run, const char *name, uint32_t seed)
{
    const mote_mesh mesh = load_mesh(run, name);
    mote_cloud cloud = {.count = run->count, .positions = (float *)mesh.positions};
    if (mesh.triangle_count || mesh.vertex_count != run->count)
        require(run, mote_sample(&run->host, &mesh, &(mote_sample_desc){run->count, seed, .lit = true},
                                 &cloud, &run->error));
    return cloud;
}

/* How far, on average, the points of a patch are from its middle one when `share` of the way there. */
static double patch_radius(const mote_cloud *a, const mote_cloud *b, const uint32_t *partner, float share)
{
    double sum = 0;
    for (size_t i = 0; i < a->count; i++) {
        const size_t patch = i - i % PATCH,
                     ends[2] = {i, (patch + (patch + PATCH < a->count ? patch + PATCH : a->count)) / 2};
        float at[2][3];
        for (int end = 0; end < 2; end++)
            for (int k = 0; k < 3; k++)
                at[end][k] = (1 - share) * a->positions[3 * ends[end] + k] +
                             share * b->positions[3 * (size_t)partner[ends[end]] + k];
        sum += sqrt(squared_distance(at[0], at[1]));
    }
    return sum / (double)a->count;
}

static void time_pairing(bench *run, const mote_cloud clouds[2], mote_pairing pairing, const char *known,
                         double *optimum)
{
    uint32_t *partner = mote_alloc(&run->host, run->count, sizeof *partner, &run->error);
    require(run, partner);
    double least = INFINITY, mean = 0, worst = 0;
    for (int seed = 0; seed < run->repeats; seed++) {
        const double start = seconds(run);
        require(run, mote_pair(&run->host, clouds, clouds + 1,
                               &(mote_pair_desc){pairing, .seed = (uint32_t)seed}, partner, &run->error));
        least = fmin(least, seconds(run) - start);
        const double cost = pairing_cost(clouds, clouds + 1, partner);
        mean += cost / run->repeats;
        worst = fmax(worst, cost);
    }
    if (known && isnan(*optimum))
        *optimum = strcmp(known, "find") != 0 ? strtod(known, NULL) : least_cost(clouds, clouds + 1, mean);
    printf("%-8s %9.1f %11.1f %11.5g %+8.3f%% %+8.3f%% %9.5f %8.5f\n",
           pairing == MOTE_PAIRING_BEST ? "best" : "default", least * 1e3,
           (double)run->peak_bytes / (double)run->count, mean, 100 * (mean / *optimum - 1),
           100 * (worst / *optimum - 1), patch_radius(clouds, clouds + 1, partner, 0),
           patch_radius(clouds, clouds + 1, partner, 0.5f));
    mote_free(&run->host, partner);
}

int main(int argc, char **argv)
{
    if (argc != 5 && argc != 6) {
        fprintf(stderr, "usage: bench_pair COUNT THREADS SHAPE SHAPE [OPTIMUM]\n");
        return 2;
    }
    static bench run;
    start_bench(&run, argv + 1);
    const double start = seconds(&run);
    const mote_cloud clouds[2] = {make_cloud(&run, argv[3], 1), make_cloud(&run, argv[4], 2)};
    printf("loading and sampling both: %.1f ms\n", (seconds(&run) - start) * 1e3);
    printf("pairing         ms  bytes each        cost    excess     worst  patch at rest, halfway\n");
    double optimum = NAN;
    time_pairing(&run, clouds, MOTE_PAIRING_OPTIMAL, argv[5], &optimum);
    if (run.count <= 10000000)
        time_pairing(&run, clouds, MOTE_PAIRING_BEST, argv[5], &optimum);
    return 0;
}
