#ifndef MOTE_BASE_ERROR_H
#define MOTE_BASE_ERROR_H

#include "base/format.h"
#include <motefx/host.h>

void mote_error_set(mote_error *error, mote_error_kind kind, const char *format, ...) MOTE_PRINTF(3);
void mote_error_prefix(mote_error *error, const char *format, ...) MOTE_PRINTF(2);

/* Both are false, for `return mote_fail(...)`; as macros, so that analysers know it.
 * mote_fail_in puts a place before the message already there: "place: message". */
#define mote_fail(...) (mote_error_set(__VA_ARGS__), mote_false())
#define mote_fail_in(...) (mote_error_prefix(__VA_ARGS__), mote_false())

static inline bool mote_false(void)
{
    return false;
}

/* Tells the host how far `stage` has come. False when the host cancels. Not for use in a job. */
bool mote_progress(const mote_host *host, const char *stage, float fraction, mote_error *error);

#endif
