#define _GNU_SOURCE
#include "write/ffmpeg.h"

#include "base/error.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { SLOTS = 3, CANNOT_RUN = 127, EXIT_POLL_MS = 2 };

struct mote_ffmpeg {
    const mote_host *host;
    const mote_destination *destination;
    pid_t process;  /* 0 once reaped */
    int input, log; /* its standard input and error */
    pthread_t feeder;
    bool feeding;
    uint8_t *slots;
    size_t frame_size;
    sem_t vacant, filled; /* `filled` is posted once more than `sent` to end the feeder */
    atomic_size_t sent;
    atomic_bool refused;
};

bool mote_ffmpeg_find(char program[PATH_MAX], mote_error *error)
{
    const char *folder = getenv("PATH");
    for (folder = folder ? folder : "/usr/local/bin:/usr/bin"; *folder;) {
        const int length = (int)strcspn(folder, ":");
        struct stat file;
        if (length && snprintf(program, PATH_MAX, "%.*s/ffmpeg", length, folder) < PATH_MAX &&
            !stat(program, &file) && S_ISREG(file.st_mode) && !access(program, X_OK))
            return true;
        folder += length + (folder[length] == ':');
    }
    return mote_fail(error, MOTE_ERROR_IO,
                     "video needs the ffmpeg program, which is not on PATH; install it, or write a PNG "
                     "sequence such as frame%%04d.png");
}

static void close_once(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static void *feed(void *argument)
{
    mote_ffmpeg *ffmpeg = argument;
    const mote_host silent = {0};
    for (size_t frame = 0;; frame++) {
        while (sem_wait(&ffmpeg->filled))
            continue;
        if (frame == ffmpeg->sent)
            break;
        const uint8_t *slot = ffmpeg->slots + frame % SLOTS * ffmpeg->frame_size;
        if (!mote_write_all(&silent, ffmpeg->input, "", slot, ffmpeg->frame_size, NULL))
            ffmpeg->refused = true;
        sem_post(&ffmpeg->vacant);
    }
    close_once(&ffmpeg->input);
    return NULL;
}

/* Runs between fork and exec, where only async-signal-safe calls are allowed. */
static _Noreturn void become_ffmpeg(const char *program, char *const *arguments, int streams[3], pid_t parent)
{
    /* In a group of its own, Ctrl-C cannot make it finish half a video as if it were whole. */
    bool ok = !setpgid(0, 0) && !prctl(PR_SET_PDEATHSIG, SIGKILL) && getppid() == parent;
    for (int i = 0; i < 3; i++) /* clear of 0 to 2 first, in case the parent had those closed */
        streams[i] = fcntl(streams[i], F_DUPFD_CLOEXEC, 3);
    for (int i = 0; i < 3; i++)
        ok = ok && dup2(streams[i], i) == i;
    sigset_t none;
    sigemptyset(&none);
    if (ok && !sigprocmask(SIG_SETMASK, &none, NULL))
        execv(program, arguments);
    _exit(CANNOT_RUN);
}

/* Returns an errno. Signals are blocked meanwhile, so that the feeder never takes one, SIGPIPE included. */
static int launch(mote_ffmpeg *ffmpeg, const char *program, char *const *arguments)
{
    int ends[2];
    ffmpeg->log = memfd_create("ffmpeg-log", MFD_CLOEXEC);
    if (ffmpeg->log < 0 || pipe2(ends, O_CLOEXEC))
        return errno;
    ffmpeg->input = ends[1];
    mote_enlarge_pipe(ffmpeg->input);

    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t parent = getpid(), child = fork();
    if (child == 0)
        become_ffmpeg(program, arguments, (int[]){ends[0], ffmpeg->destination->descriptor, ffmpeg->log},
                      parent);
    const int cause = child < 0 ? errno : pthread_create(&ffmpeg->feeder, NULL, feed, ffmpeg);
    if (child > 0) {
        ffmpeg->process = child;
        setpgid(child, child); /* The group must exist before anyone can try to kill it. */
    }
    ffmpeg->feeding = !cause;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    close(ends[0]);
    return cause;
}

mote_ffmpeg *mote_ffmpeg_start(mote_arena *arena, char *const *arguments, size_t frame_size,
                               const mote_destination *destination, mote_error *error)
{
    char program[PATH_MAX];
    if (!mote_ffmpeg_find(program, error)) {
        mote_error_prefix(error, "%s", destination->name);
        return NULL;
    }
    mote_ffmpeg *ffmpeg = mote_arena_alloc(arena, 1, sizeof *ffmpeg, error);
    uint8_t *slots = mote_arena_alloc(arena, SLOTS, frame_size, error);
    if (!ffmpeg || !slots)
        return NULL;
    *ffmpeg = (mote_ffmpeg){.host = arena->host,
                            .destination = destination,
                            .input = -1,
                            .log = -1,
                            .slots = slots,
                            .frame_size = frame_size};
    sem_init(&ffmpeg->vacant, 0, SLOTS);
    sem_init(&ffmpeg->filled, 0, 0);
    const int cause = launch(ffmpeg, program, arguments);
    if (!cause)
        return ffmpeg;
    mote_error_set(error, MOTE_ERROR_IO, "cannot write %s: ffmpeg did not start: %s", destination->name,
                   strerror(cause));
    mote_ffmpeg_stop(ffmpeg);
    return NULL;
}

/* The first line is the cause; those after it are its consequences. */
static const char *first_complaint(char *log)
{
    if (strstr(log, strerror(ENOSPC)))
        return strerror(ENOSPC);
    log[strcspn(log, "\r\n")] = 0;
    const char *after_tag = log[0] == '[' ? strstr(log, "] ") : NULL; /* "[libx264 @ 0x55d0] " */
    return after_tag ? after_tag + 2 : log;
}

/* What goes to a pipe cannot be counted. */
static bool wrote_nothing(const mote_ffmpeg *ffmpeg)
{
    struct stat file;
    return ffmpeg->destination->temporary[0] &&
           (stat(ffmpeg->destination->temporary, &file) != 0 || !file.st_size);
}

/* It lacks the encoder, or the hardware for it. */
static bool encoder_did_not_start(const char *log)
{
    static const char *const signs[] = {"Unknown encoder", "Unrecognized option", "Encoder not found",
                                        "while opening encoder", "Could not open encoder"};
    bool found = false;
    for (size_t i = 0; i < MOTE_COUNT_OF(signs); i++)
        found |= strstr(log, signs[i]) != NULL;
    return found;
}

static bool explain_failure(const mote_ffmpeg *ffmpeg, int status, mote_error *error)
{
    char log[4096];
    const ssize_t length = pread(ffmpeg->log, log, sizeof log - 1, 0);
    log[length > 0 ? length : 0] = 0;
    const mote_error_kind kind = encoder_did_not_start(log) ? MOTE_ERROR_UNSUPPORTED : MOTE_ERROR_IO;
    const char *complaint = first_complaint(log);
    if (WIFSIGNALED(status))
        mote_error_set(error, MOTE_ERROR_IO, "ffmpeg was stopped: %s", strsignal(WTERMSIG(status)));
    else if (*complaint)
        mote_error_set(error, kind, "ffmpeg failed: %s", complaint);
    else if (WEXITSTATUS(status) == CANNOT_RUN)
        mote_error_set(error, MOTE_ERROR_IO, "the ffmpeg on PATH cannot be run");
    else if (!status && !ffmpeg->refused)
        mote_error_set(error, MOTE_ERROR_IO, "ffmpeg ended without writing anything");
    else
        mote_error_set(error, MOTE_ERROR_IO, "ffmpeg ended early, with status %d", WEXITSTATUS(status));
    return mote_fail_in(error, "cannot write %s", ffmpeg->destination->name);
}

static void join_feeder(mote_ffmpeg *ffmpeg)
{
    if (!ffmpeg->feeding)
        return;
    sem_post(&ffmpeg->filled);
    pthread_join(ffmpeg->feeder, NULL);
    ffmpeg->feeding = false;
}

bool mote_ffmpeg_finish(mote_ffmpeg *ffmpeg, mote_error *error)
{
    sem_post(&ffmpeg->filled);
    int status = 0;
    pid_t ended;
    for (unsigned waited = EXIT_POLL_MS; !(ended = waitpid(ffmpeg->process, &status, WNOHANG));
         waited += EXIT_POLL_MS)
        if ((poll(NULL, 0, EXIT_POLL_MS) || waited % 1000 == 0) &&
            !mote_progress(ffmpeg->host, "encoding", 1, error))
            return false;
    const int cause = errno;
    ffmpeg->process = 0;
    join_feeder(ffmpeg);
    if (ended < 0)
        return mote_fail(error, MOTE_ERROR_IO, "cannot write %s: cannot tell how ffmpeg ended: %s",
                         ffmpeg->destination->name, strerror(cause));
    return (!status && !ffmpeg->refused && !wrote_nothing(ffmpeg)) || explain_failure(ffmpeg, status, error);
}

uint8_t *mote_ffmpeg_reserve(mote_ffmpeg *ffmpeg, mote_error *error)
{
    for (;;) {
        struct timespec limit;
        clock_gettime(CLOCK_REALTIME, &limit);
        limit.tv_sec++;
        if (!sem_timedwait(&ffmpeg->vacant, &limit))
            break;
        if (!mote_progress(ffmpeg->host, "encoding", 0, error))
            return NULL;
    }
    if (!ffmpeg->refused)
        return ffmpeg->slots + ffmpeg->sent % SLOTS * ffmpeg->frame_size;
    (void)mote_ffmpeg_finish(ffmpeg, error); /* to learn why */
    return NULL;
}

void mote_ffmpeg_send(mote_ffmpeg *ffmpeg)
{
    ffmpeg->sent++;
    sem_post(&ffmpeg->filled);
}

void mote_ffmpeg_stop(mote_ffmpeg *ffmpeg)
{
    if (ffmpeg->process) {
        kill(-ffmpeg->process, SIGKILL); /* the group, since ffmpeg may be a wrapper script */
        while (waitpid(ffmpeg->process, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    join_feeder(ffmpeg);
    close_once(&ffmpeg->input);
    close_once(&ffmpeg->log);
    sem_destroy(&ffmpeg->vacant);
    sem_destroy(&ffmpeg->filled);
}
