#include "base/error.h"

/* Names come from files and users, and must not break the line or drive a terminal. */
static void keep_to_one_line(char *message)
{
    for (; *message; message++)
        if ((unsigned char)*message < ' ' || *message == 0x7f)
            *message = '?';
}

void mote_error_set(mote_error *error, mote_error_kind kind, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->kind = kind;
    mote_format_list(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    keep_to_one_line(error->message);
}

void mote_error_prefix(mote_error *error, const char *format, ...)
{
    if (!error)
        return;
    const mote_error cause = *error;
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    mote_format_list(place, sizeof place, format, arguments);
    va_end(arguments);
    mote_error_set(error, cause.kind, "%s: %s", place, cause.message);
}

bool mote_progress(const mote_host *host, const char *stage, float fraction, mote_error *error)
{
    if (host->progress && !host->progress(host->progress_user, stage, fraction))
        return mote_fail(error, MOTE_ERROR_CANCELLED, "interrupted");
    return true;
}
