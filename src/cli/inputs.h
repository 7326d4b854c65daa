/* The files that this run reads: so that it never writes over one, and so that a frame can say what made it.
 */
#ifndef MOTE_CLI_INPUTS_H
#define MOTE_CLI_INPUTS_H

#include "cli/arguments.h"

/* Call before anything is read. Files must then be read on this thread only. */
void mote_inputs_track(const mote_output *output);
void mote_inputs_forget(void);

/* Call once everything is read. Fails if the output, or its frame from `first` to `end` - 1, is one of
 * those files, by whatever name or link. */
bool mote_inputs_check_output(const mote_output *output, uint64_t first, uint64_t end, mote_error *error);

/* For a sequence: a hash of this release, the script, the files' contents, the size and the rate. It does
 * not depend on which folders the files are in, so machines agree. */
enum { MOTE_FINGERPRINT_SIZE = 17 };
bool mote_inputs_fingerprint(const mote_script *script, const mote_request *request,
                             char out[MOTE_FINGERPRINT_SIZE], mote_error *error);

#endif
