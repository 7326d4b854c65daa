#define _GNU_SOURCE
#include "native/load/child.h"

#include "base/error.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* The clock catches a child that waits instead of working. It allows for a busy machine. */
enum { POLL_MILLISECONDS = 50, CLOCK_ALLOWANCE = 6 };

mote_child_desc mote_child_defaults(const char *job, mote_bytes input)
{
    return (mote_child_desc){.job = job,
                             .input = input,
                             .seconds = 10 + (unsigned)(input.size >> 19),
                             .memory = ((uint64_t)2 << 30) + 100 * (uint64_t)input.size};
}

/* The helper is kept inside the library, so that a program which links it needs no other file. */
__asm__(".pushsection .rodata\n"
        "helper_program: .incbin \"" MOTE_HELPER_PROGRAM "\"\n"
        "helper_program_end:\n"
        ".popsection");
extern const uint8_t helper_program[] __attribute__((visibility("hidden")));
extern const uint8_t helper_program_end[] __attribute__((visibility("hidden")));

enum { PROGRAM, INPUT, RESULT, REPORT_OUT, REPORT_IN, DESCRIPTORS };

/* Above those that the helper is given, so that handing one over cannot close another. */
static int out_of_the_way(int descriptor)
{
    if (descriptor < 0)
        return -1;
    const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, MOTE_HELPER_REPORT + 1);
    close(descriptor);
    return moved;
}

static int memory_file(mote_bytes contents, bool executable)
{
    enum { MEMFD_EXEC = 0x10 }; /* which Linux before 6.3 refuses, and does not need */
    int descriptor = executable ? memfd_create("motefx-helper", MFD_CLOEXEC | MEMFD_EXEC) : -1;
    descriptor = out_of_the_way(descriptor >= 0 ? descriptor : memfd_create("motefx", MFD_CLOEXEC));
    for (size_t done = 0; descriptor >= 0 && done < contents.size;) {
        const ssize_t written = pwrite(descriptor, contents.data + done, contents.size - done, (off_t)done);
        if (written < 0 && errno != EINTR) {
            close(descriptor);
            return -1;
        }
        done += written > 0 ? (size_t)written : 0;
    }
    return descriptor;
}

static bool open_descriptors(const mote_child_desc *desc, int *out)
{
    const mote_bytes own = {helper_program,
                            (size_t)((uintptr_t)helper_program_end - (uintptr_t)helper_program)};
    int ends[2];
    if ((out[PROGRAM] = memory_file(desc->program.size ? desc->program : own, true)) < 0 ||
        (out[INPUT] = memory_file(desc->input, false)) < 0 ||
        (out[RESULT] = memory_file((mote_bytes){0}, false)) < 0 || pipe2(ends, O_CLOEXEC) != 0)
        return false;
    out[REPORT_IN] = out_of_the_way(ends[0]);
    out[REPORT_OUT] = out_of_the_way(ends[1]);
    return out[REPORT_IN] >= 0 && out[REPORT_OUT] >= 0;
}

/* Returns an errno. */
static int spawn(const mote_child_desc *desc, const int *descriptors, pid_t *child)
{
    char path[32], seconds[16], memory[24];
    mote_format(path, sizeof path, "/proc/self/fd/%d", descriptors[PROGRAM]);
    mote_format(seconds, sizeof seconds, "%u", desc->seconds);
    mote_format(memory, sizeof memory, "%llu", (unsigned long long)desc->memory);
    const char *words[MOTE_HELPER_FIRST_ARGUMENT + MOTE_HELPER_ARGUMENTS + 1] = {"motefx-helper", desc->job,
                                                                                 seconds, memory};
    for (int i = 0; i < MOTE_HELPER_ARGUMENTS; i++)
        words[MOTE_HELPER_FIRST_ARGUMENT + i] = desc->arguments[i] ? desc->arguments[i] : "";

    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    for (int i = STDIN_FILENO; !cause && i <= STDERR_FILENO; i++)
        cause = posix_spawn_file_actions_addopen(&actions, i, "/dev/null", O_RDWR, 0);
    for (int i = INPUT; !cause && i <= REPORT_OUT; i++)
        cause = posix_spawn_file_actions_adddup2(&actions, descriptors[i], MOTE_HELPER_INPUT + i - INPUT);
    cause = cause ? cause : posix_spawn(child, path, &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static bool too_slow(const mote_child_desc *desc, mote_error *error)
{
    return mote_fail(error, MOTE_ERROR_LIMIT, "%s had not finished after %u seconds; the file may be damaged",
                     desc->job, desc->seconds);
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
    mote_helper_report outcome;
    const bool answered = wait_for_report(host, desc, report, error);
    const bool reported = answered && read(report, &outcome, sizeof outcome) == sizeof outcome;
    if (!answered)
        kill(child, SIGKILL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (reported && outcome.error.kind != MOTE_OK)
        return mote_fail(error, outcome.error.kind, "%.*s", (int)sizeof outcome.error.message - 1,
                         outcome.error.message);
    if (reported && *outcome.warning && desc->read)
        mote_read_warn(desc->read, "%.*s", (int)sizeof outcome.warning - 1, outcome.warning);
    if (reported)
        return true;
    if (!answered || !mote_progress(host, "reading", 0, error))
        return false;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
        return too_slow(desc, error);
    return mote_fail(error, MOTE_ERROR_FORMAT,
                     "%s crashed on it or ran out of memory; the file may be damaged", desc->job);
}

bool mote_run_child(mote_files *files, const mote_child_desc *desc, mote_bytes *out, mote_error *error)
{
    int descriptors[DESCRIPTORS] = {-1, -1, -1, -1, -1};
    pid_t child = 0;
    const int cause = open_descriptors(desc, descriptors) ? spawn(desc, descriptors, &child) : errno;
    for (int i = 0; i < DESCRIPTORS; i++)
        if (i != RESULT && i != REPORT_IN && descriptors[i] >= 0)
            close(descriptors[i]);
    const bool done =
        cause || !child
            ? mote_fail(error, MOTE_ERROR_IO, "cannot start a process for %s: %s", desc->job, strerror(cause))
            : collect(files->arena->host, desc, child, descriptors[REPORT_IN], error) &&
                  lseek(descriptors[RESULT], 0, SEEK_SET) == 0 &&
                  mote_files_take(files, descriptors[RESULT], out, error);
    if (descriptors[RESULT] >= 0)
        close(descriptors[RESULT]);
    if (descriptors[REPORT_IN] >= 0)
        close(descriptors[REPORT_IN]);
    return done;
}
