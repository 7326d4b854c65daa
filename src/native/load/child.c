#define _GNU_SOURCE
#include "native/load/child.h"

#include "base/error.h"
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* The clock catches a child that waits instead of working. It allows for a busy machine. */
enum { POLL_MILLISECONDS = 50, CLOCK_ALLOWANCE = 6 };

mote_child_desc mote_child_defaults(size_t input_size)
{
    return (mote_child_desc){.seconds = 10 + (unsigned)(input_size >> 19),
                             .memory = ((uint64_t)2 << 30) + 100 * (uint64_t)input_size};
}

bool mote_open_library(const char *file, const char *package, const char *names, void *table,
                       mote_error *error)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    for (char *slot = table; library && *names; slot += sizeof(void *)) {
        char name[80];
        names += mote_format(name, sizeof name, "%.*s", (int)strcspn(names, " "), names) + 1;
        const void *function = dlsym(library, name);
        memcpy(slot, &function, sizeof function);
        library = function ? library : NULL;
    }
    return library ||
           mote_fail(error, MOTE_ERROR_UNSUPPORTED, "this needs the package %s (%s)", package, dlerror());
}

/* What the child inherits counts towards its limit. */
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

static _Noreturn void be_the_child(const mote_child_desc *desc, int result, int report)
{
    /* The program's handlers would tidy away its output files. */
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    result = fcntl(result, F_DUPFD, STDERR_FILENO + 1);
    report = fcntl(report, F_DUPFD, STDERR_FILENO + 1);
    const int nowhere = open("/dev/null", O_RDWR);
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        dup2(nowhere, descriptor);
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, desc->seconds);
    lower_limit(RLIMIT_DATA, data_in_use() + desc->memory);
    mote_error error = {0};
    FILE *out = fdopen(result, "w");
    if (!out || (desc->work(desc->context, out, &error) && (fflush(out) != 0 || ferror(out))))
        mote_error_set(&error, MOTE_ERROR_MEMORY, "out of memory for what %s made", desc->name);
    _exit(write(report, &error, sizeof error) != sizeof error);
}

static bool too_slow(const mote_child_desc *desc, mote_error *error)
{
    return mote_fail(error, MOTE_ERROR_LIMIT, "%s had not finished after %u seconds; the file may be damaged",
                     desc->name, desc->seconds);
}

static bool wait_for_report(const mote_host *host, const mote_child_desc *desc, int report, mote_error *error)
{
    struct pollfd watch = {.fd = report, .events = POLLIN};
    for (uint64_t waited = 0; poll(&watch, 1, POLL_MILLISECONDS) <= 0; waited += POLL_MILLISECONDS) {
        if (!mote_progress(host, "reading", 0, error))
            return false;
        if (waited > (uint64_t)desc->seconds * CLOCK_ALLOWANCE * 1000)
            return too_slow(desc, error);
    }
    return true;
}

static bool collect(const mote_host *host, const mote_child_desc *desc, pid_t child, int report,
                    mote_error *error)
{
    mote_error outcome;
    const bool answered = wait_for_report(host, desc, report, error);
    const bool reported = answered && read(report, &outcome, sizeof outcome) == sizeof outcome;
    if (!answered)
        kill(child, SIGKILL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (reported)
        return outcome.kind == MOTE_OK ||
               mote_fail(error, outcome.kind, "%.*s", (int)sizeof outcome.message - 1, outcome.message);
    if (!answered || !mote_progress(host, "reading", 0, error))
        return false;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
        return too_slow(desc, error);
    return mote_fail(error, MOTE_ERROR_FORMAT,
                     "%s crashed on it or ran out of memory; the file may be damaged", desc->name);
}

bool mote_run_child(mote_files *files, const mote_child_desc *desc, mote_bytes *out, mote_error *error)
{
    int report[2] = {-1, -1};
    const int result = memfd_create("motefx", MFD_CLOEXEC);
    const pid_t child = result >= 0 && pipe2(report, O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0)
        be_the_child(desc, result, report[1]);
    if (child < 0)
        mote_error_set(error, MOTE_ERROR_IO, "cannot start a process for %s: %s", desc->name,
                       strerror(errno));
    close(report[1]);
    const bool done = child > 0 && collect(files->arena->host, desc, child, report[0], error) &&
                      lseek(result, 0, SEEK_SET) == 0 && mote_files_take(files, result, out, error);
    close(report[0]);
    close(result);
    return done;
}
