#define _GNU_SOURCE
#include "native/helper/job.h"

#include "read/reader.h"
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

/* A sanitizer maps terabytes before main, which count towards the limit. */
static uint64_t data_in_use(void)
{
    char text[256] = "", *at = text;
    const int descriptor = open("/proc/self/statm", O_RDONLY);
    uint64_t pages = 0;
    if (descriptor >= 0 && read(descriptor, text, sizeof text - 1) > 0)
        for (int field = 0; field < 6; field++)
            pages = strtoull(at, &at, 10);
    return pages * (uint64_t)sysconf(_SC_PAGESIZE);
}

static void lower_limit(int resource, uint64_t value)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && value < limit.rlim_cur) {
        limit.rlim_cur = value;
        setrlimit(resource, &limit);
    }
}

static bool map_input(mote_bytes *out)
{
    const off_t size = lseek(MOTE_HELPER_INPUT, 0, SEEK_END);
    /* The zero byte goes in a page of its own if the file fills its last. */
    void *room = mmap(NULL, (size_t)size + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *out = (mote_bytes){room, (size_t)size};
    return room != MAP_FAILED && lseek(MOTE_HELPER_INPUT, 0, SEEK_SET) == 0 &&
           (!size || mmap(room, (size_t)size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED,
                          MOTE_HELPER_INPUT, 0) == room);
}

_Noreturn void mote_helper_serve(char **words, mote_helper_work *work)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGXCPU, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, strtoull(words[2], NULL, 10));
    lower_limit(RLIMIT_DATA, data_in_use() + strtoull(words[3], NULL, 10));
    mote_helper_job job = {.arguments = words + MOTE_HELPER_FIRST_ARGUMENT,
                           .out = fdopen(MOTE_HELPER_RESULT, "w")};
    mote_error error = {0};
    const bool opened = job.out && map_input(&job.input);
    if (opened && !work(&job, &error))
        job.report.error = error;
    else if (!opened || fflush(job.out) != 0 || ferror(job.out))
        mote_error_set(&job.report.error, MOTE_ERROR_MEMORY, "out of memory for what %s made", words[1]);
    _exit(write(MOTE_HELPER_REPORT, &job.report, sizeof job.report) != sizeof job.report);
}

bool mote_helper_has_option(const mote_helper_job *job, const char *word)
{
    return strstr(job->arguments[MOTE_HELPER_OPTIONS], word);
}

uint8_t *mote_helper_pixels(uint32_t width, uint32_t height, mote_error *error)
{
    if ((uint64_t)width * height > MOTE_MAX_PIXELS) {
        mote_error_set(error, MOTE_ERROR_LIMIT, "at %u by %u it has more than %d pixels", width, height,
                       MOTE_MAX_PIXELS);
        return NULL;
    }
    uint8_t *pixels = calloc((size_t)width * height + 1, 4);
    if (!pixels)
        mote_error_set(error, MOTE_ERROR_MEMORY, "out of memory");
    return pixels;
}

void mote_helper_unpremultiply(uint8_t *pixels, size_t count)
{
    for (; count--; pixels += 4)
        for (unsigned k = 0, alpha = pixels[3]; alpha && alpha < 255 && k < 3; k++)
            pixels[k] = (uint8_t)MOTE_MIN((pixels[k] * 255 + alpha / 2) / alpha, 255);
}

void mote_helper_write_picture(const mote_helper_job *job, const mote_image *picture)
{
    fwrite((uint32_t[]){picture->width, picture->height}, sizeof(uint32_t), 2, job->out);
    fwrite(picture->pixels, 4, (size_t)picture->width * picture->height, job->out);
}
