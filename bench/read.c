/* Loading beside Assimp, in the same run. Each load is a process of its own, for its peak memory.
 * Usage: bench_read [MILLIONS OF TRIANGLES [FORMAT]]. The files go in $TMPDIR, one at a time. */
#define _GNU_SOURCE
#include "native/helper/assimp_glb.h"
#include "native/load.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { REPEATS = 5, MOST_FOR_ASSIMP = 5000000 };

/* A bumpy torus of side * side vertices, and twice as many triangles. */
static void vertex_at(uint32_t side, uint32_t index, float *position, float *normal)
{
    const uint32_t row = index / side, column = index % side;
    const double u = 2 * M_PI * column / side, v = 2 * M_PI * row / side;
    const double radius = 0.3 + 0.02 * sin(17 * u) * sin(11 * v);
    const double out[3] = {cos(v) * cos(u), sin(v), cos(v) * sin(u)}, center[3] = {cos(u), 0, sin(u)};
    for (int k = 0; k < 3; k++) {
        position[k] = (float)(center[k] + radius * out[k]);
        normal[k] = (float)out[k];
    }
}

static void triangle_at(uint32_t side, uint32_t index, uint32_t *corners)
{
    const uint32_t x = index / 2 % side, y = index / 2 / side, right = (x + 1) % side, up = (y + 1) % side;
    corners[0] = y * side + x;
    corners[1 + index % 2] = index % 2 ? y * side + right : up * side + x;
    corners[2 - index % 2] = up * side + right;
}

static void write_stl(FILE *out, uint32_t side)
{
    const uint32_t header[21] = {[20] = 2 * side * side};
    fwrite(header, sizeof header, 1, out);
    for (uint32_t i = 0, corners[3]; i < 2 * side * side; i++) {
        float facet[13] = {0};
        triangle_at(side, i, corners);
        for (size_t k = 0; k < 3; k++)
            vertex_at(side, corners[k], facet + 3 + 3 * k, facet);
        fwrite(facet, 50, 1, out);
    }
}

static void write_arrays(FILE *out, uint32_t side, bool counted)
{
    float position[3], normal[3];
    for (uint32_t i = 0; i < side * side; i++) {
        vertex_at(side, i, position, normal);
        fwrite(position, sizeof position, 1, out);
    }
    for (uint32_t i = 0, corners[3]; i < 2 * side * side; i++) {
        triangle_at(side, i, corners);
        if (counted)
            fputc(3, out);
        fwrite(corners, sizeof corners, 1, out);
    }
}

static void write_ply(FILE *out, uint32_t side)
{
    fprintf(out,
            "ply\nformat binary_little_endian 1.0\nelement vertex %u\nproperty float x\nproperty float y\n"
            "property float z\nelement face %u\nproperty list uchar int vertex_indices\nend_header\n",
            side * side, 2 * side * side);
    write_arrays(out, side, true);
}

static void write_glb(FILE *out, uint32_t side)
{
    const uint32_t count = side * side;
    char json[1024];
    memset(json, ' ', sizeof json);
    const int length = sprintf(
        json,
        "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":1}]}],"
        "\"buffers\":[{\"byteLength\":%u}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":%u},"
        "{\"buffer\":0,\"byteOffset\":%u,\"byteLength\":%u}],\"accessors\":["
        "{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":%u},"
        "{\"bufferView\":1,\"componentType\":5125,\"type\":\"SCALAR\",\"count\":%u}]}",
        36 * count, 12 * count, 12 * count, 24 * count, count, 6 * count);
    json[length] = ' ';
    fwrite((uint32_t[]){0x46546c67, 2, 28 + sizeof json + 36 * count, sizeof json, 0x4e4f534a}, 4, 5, out);
    fwrite(json, sizeof json, 1, out);
    fwrite((uint32_t[]){36 * count, 0x004e4942}, 4, 2, out);
    write_arrays(out, side, false);
}

static void write_obj_text(FILE *out, uint32_t side, bool normals)
{
    for (uint32_t i = 0; i < side * side; i++) {
        float p[3], n[3];
        vertex_at(side, i, p, n);
        fprintf(out, "v %f %f %f\n", p[0], p[1], p[2]);
        if (normals)
            fprintf(out, "vt %f %f\nvn %.4f %.4f %.4f\n", fabsf(n[0]), fabsf(n[2]), n[0], n[1], n[2]);
    }
    for (uint32_t i = 0, corners[3]; i < 2 * side * side; i++) {
        triangle_at(side, i, corners);
        for (int k = 0; k < 3; k++)
            fprintf(out, normals ? "%1$s %2$u/%2$u/%2$u" : "%1$s %2$u", k ? "" : "f", corners[k] + 1);
        fputc('\n', out);
    }
}

static void write_obj(FILE *out, uint32_t side)
{
    write_obj_text(out, side, false);
}

static void write_full_obj(FILE *out, uint32_t side)
{
    write_obj_text(out, side, true);
}

typedef struct result {
    double milliseconds, processor_milliseconds, megabytes;
    size_t triangles;
} result;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static result load_with_motefx(const char *path, mote_error *error)
{
    mote_host host = mote_host_defaults();
    mote_pool *pool = mote_pool_create(&host, 0, error);
    if (pool)
        host.jobs = mote_pool_jobs(pool);
    mote_shape shape = {.arena.host = &host};
    const double start = now();
    const bool done = mote_load_shape(path, &(mote_read_desc){.as_stored = true}, &shape, error);
    return (result){.milliseconds = now() - start, .triangles = done ? shape.mesh.triangle_count : 0};
}

/* With no processing steps, which is Assimp at its quickest. */
static result load_with_assimp(const char *path, mote_error *error)
{
    mote_assimp lib;
    if (!mote_open_assimp(&lib, error))
        return (result){0};
    const double start = now();
    const struct aiScene *scene = lib.aiImportFileExWithProperties(path, 0, NULL, NULL);
    return (result){.milliseconds = now() - start, .triangles = scene ? scene->mMeshes[0]->mNumFaces : 0};
}

static void keep_best(result (*load)(const char *, mote_error *), const char *path, size_t triangles,
                      result *best)
{
    int channel[2];
    result run = {0};
    struct rusage usage;
    fflush(stdout);
    const pid_t child = pipe(channel) == 0 ? fork() : -1;
    if (child == 0) {
        mote_error error = {0};
        run = load(path, &error);
        fputs(error.message, stderr);
        _exit(write(channel[1], &run, sizeof run) < 0);
    }
    if (child < 0 || close(channel[1]) != 0 || read(channel[0], &run, sizeof run) < 0 ||
        wait4(child, NULL, 0, &usage) < 0 || run.triangles != triangles) {
        fprintf(stderr, "\n%s did not load\n", path);
        unlink(path);
        exit(1);
    }
    close(channel[0]);
    run.megabytes = (double)usage.ru_maxrss * 1024 / 1e6;
    run.processor_milliseconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e3 +
                                 (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3;
    if (best->triangles) {
        run.milliseconds = fmin(run.milliseconds, best->milliseconds);
        run.processor_milliseconds = fmin(run.processor_milliseconds, best->processor_milliseconds);
    }
    *best = run;
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        void (*write)(FILE *, uint32_t);
    } formats[] = {{"stl", write_stl},
                   {"ply", write_ply},
                   {"obj", write_obj},
                   {"vt-vn.obj", write_full_obj},
                   {"glb", write_glb}};
    const uint32_t side = (uint32_t)sqrt(fmax(count > 1 ? atof(arguments[1]) : 2, 0.001) * 1e6 / 2);
    const size_t triangles = (size_t)2 * side * side;
    const char *folder = getenv("TMPDIR");
    printf("%zu triangles   motefx ms  CPU ms     MB   Assimp ms     MB   speed  memory\n", triangles);
    for (size_t i = 0; i < MOTE_COUNT_OF(formats); i++) {
        if (count > 2 && strcmp(arguments[2], formats[i].name) != 0)
            continue;
        char path[4096];
        snprintf(path, sizeof path, "%s/motefx-%d.%s", folder ? folder : "/tmp", getpid(), formats[i].name);
        FILE *out = fopen(path, "wbx");
        if (out)
            formats[i].write(out, side);
        if (!out || fclose(out) != 0) {
            perror(path);
            return 1;
        }
        result ours = {0}, theirs = {0};
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            keep_best(load_with_motefx, path, triangles, &ours);
            if (triangles <= MOST_FOR_ASSIMP)
                keep_best(load_with_assimp, path, triangles, &theirs);
        }
        unlink(path);
        printf("%-19s %9.1f %7.0f %6.0f", formats[i].name, ours.milliseconds, ours.processor_milliseconds,
               ours.megabytes);
        if (theirs.triangles)
            printf(" %11.1f %6.0f %6.1fx %6.2fx", theirs.milliseconds, theirs.megabytes,
                   theirs.milliseconds / ours.milliseconds, ours.megabytes / theirs.megabytes);
        puts("");
    }
    return 0;
}
