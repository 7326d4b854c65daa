/* Time, evenness and peak memory of sampling. Times are the least of several runs. */
#include "../tests/sample/evenness.h"
#include "preparing.h"

static double time_sampling(bench *run, const mote_mesh *mesh, const mote_sample_desc *desc,
                            mote_cloud *cloud)
{
    double least = INFINITY;
    for (int i = 0; i < run->repeats; i++) {
        mote_cloud_free(&run->host, cloud);
        const double start = seconds(run);
        require(run, mote_sample(&run->host, mesh, desc, cloud, &run->error));
        least = fmin(least, seconds(run) - start);
    }
    return least;
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        fprintf(stderr, "usage: bench_sample COUNT THREADS SHAPE...\n");
        return 2;
    }
    static bench run;
    start_bench(&run, argv + 1);
    printf("unlit ms    lit ms  visible ms  volume ms  bytes each   mean     1%%  variation\n");
    for (int i = 3; i < argc; i++) {
        const mote_mesh mesh = load_mesh(&run, argv[i]);
        mote_cloud cloud = {0};
        run.peak_bytes = 0;
        const double plain = time_sampling(&run, &mesh, &(mote_sample_desc){.count = run.count}, &cloud);
        const double lit = time_sampling(&run, &mesh, &(mote_sample_desc){run.count, .lit = true}, &cloud);
        const double bytes = (double)run.peak_bytes / (double)run.count;
        const evenness spread =
            run.count <= 5000000 ? measure_evenness(&cloud, cloud.area) : (evenness){NAN, NAN, NAN, NAN};
        const double visible =
            time_sampling(&run, &mesh, &(mote_sample_desc){run.count, .mode = MOTE_SAMPLING_VISIBLE}, &cloud);
        const double volume =
            time_sampling(&run, &mesh, &(mote_sample_desc){run.count, .mode = MOTE_SAMPLING_VOLUME}, &cloud);
        printf("%8.1f %9.1f %11.1f %10.1f %11.1f %6.3f %6.3f %10.3f  %s\n", plain * 1e3, lit * 1e3,
               visible * 1e3, volume * 1e3, bytes, spread.mean, spread.first_percentile, spread.variation,
               argv[i]);
        mote_cloud_free(&run.host, &cloud);
    }
    return 0;
}
