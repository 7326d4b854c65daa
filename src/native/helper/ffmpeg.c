#define _GNU_SOURCE
#include "native/helper/job.h"
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 127 };

_Static_assert(MOTE_HELPER_INPUT == 3, "its URL says so");

bool mote_helper_run_ffmpeg(mote_helper_job *job, const char *const *arguments, const char *what,
                            const char *refusal, mote_error *error)
{
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        close(MOTE_HELPER_REPORT);
        dup2(fileno(job->out), STDOUT_FILENO);
        execvp("ffmpeg", (char *const *)arguments);
        _exit(CANNOT_RUN);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 ||
        (WIFEXITED(status) && WEXITSTATUS(status) == CANNOT_RUN))
        return mote_fail(error, MOTE_ERROR_IO, "%s needs the ffmpeg program, which did not start; install it",
                         what);
    return !status || mote_fail(error, MOTE_ERROR_FORMAT, "%s", refusal);
}
