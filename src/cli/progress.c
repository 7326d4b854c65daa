#define _POSIX_C_SOURCE 200809L
#include "cli/progress.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, SIGNALLED_STATUS = 128 };
#define REDRAW_SECONDS 0.1

static atomic_int caught_signal;
static atomic_bool guarded, line_in_use;

static void on_signal(int number)
{
    static const char erase[] = "\r\033[K", message[] = "motefx: interrupted\n";
    /* A second signal does not wait for a long frame. */
    if (!atomic_exchange(&caught_signal, number) && guarded)
        return;
    (void)!(line_in_use && write(STDERR_FILENO, erase, sizeof erase - 1));
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(SIGNALLED_STATUS + number);
}

void mote_catch_signals(void)
{
    /* Without SA_RESTART, so that a blocked write notices. */
    const struct sigaction stop = {.sa_handler = on_signal}, ignore = {.sa_handler = SIG_IGN};
    struct sigaction hangup;
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* nohup's choice stands */
        sigaction(SIGHUP, &stop, NULL);
    sigaction(SIGPIPE, &ignore, NULL);
    sigaction(SIGXFSZ, &ignore, NULL);
}

void mote_guard_output(void)
{
    guarded = true;
}

int mote_interrupted_status(void)
{
    return caught_signal ? SIGNALLED_STATUS + caught_signal : 0;
}

bool mote_progress_continues(void *user, const char *stage, float fraction)
{
    (void)user, (void)stage, (void)fraction;
    return !caught_signal;
}

void mote_print_warning(void *user, const char *message)
{
    (void)user;
    mote_progress_clear();
    fprintf(stderr, "motefx: warning: %s\n", message);
}

double mote_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void mote_progress_say(const char *words)
{
    line_in_use = isatty(STDERR_FILENO);
    if (line_in_use)
        fprintf(stderr, "\r%s\033[K", words);
}

void mote_progress_frames(uint64_t done, uint64_t total, double started)
{
    static double drawn_at;
    const double now = mote_seconds();
    if (!done || (now - drawn_at < REDRAW_SECONDS && done < total))
        return;
    drawn_at = now;
    const double rate = (double)done / (now - started);
    const unsigned long long left = (unsigned long long)((double)(total - done) / rate + 0.999);
    const int filled = (int)(BAR_WIDTH * done / total);
    char line[128];
    snprintf(line, sizeof line, "[%.*s%*s] %3d%%  %llu/%llu  %.0f fps  %llu:%02llu left", filled,
             "########################", BAR_WIDTH - filled, "", (int)(100 * done / total),
             (unsigned long long)done, (unsigned long long)total, rate, left / 60, left % 60);
    mote_progress_say(line);
}

void mote_progress_clear(void)
{
    if (line_in_use)
        mote_progress_say("");
    line_in_use = false;
}
