/* The readers' platform on Linux. */
#ifndef MOTE_NATIVE_LOAD_PLATFORM_H
#define MOTE_NATIVE_LOAD_PLATFORM_H

#include "native/load/file.h"
#include "read/archive.h"

/* Must not move between mote_native_platform_open and mote_native_platform_close. */
typedef struct mote_native_platform {
    mote_platform platform;
    const char *path; /* of the model */
    mote_arena scratch;
    mote_files files;
    mote_archive archive; /* that the model is in, if it has entries */
    struct mote_waiting_image *waiting;
    const char *fetched_name; /* of the resource fetched last, which is at `fetched` */
    const uint8_t *fetched;
    size_t passed_over;
    uint64_t pixel_count;
    struct mote_draco *draco; /* the stream decoded last */
    uint32_t draco_id;
} mote_native_platform;

void mote_native_platform_open(mote_native_platform *native, const mote_host *host, const char *path);
void mote_native_platform_close(mote_native_platform *native);

#endif
