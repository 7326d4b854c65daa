/* What every format's reader is given, and the limits that they share. */
#ifndef MOTE_READ_READER_H
#define MOTE_READ_READER_H

#include "base/error.h"
#include "base/maths.h"
#include "read/read.h"

enum {
    MOTE_MAX_ELEMENTS = 1 << 28,   /* vertices, and triangles, in one shape */
    MOTE_MAX_PLACEMENTS = 1 << 24, /* primitives times the nodes and instances that show them */
    MOTE_MAX_PIXELS = 1 << 28      /* in one picture */
};

struct mote_reader {
    const mote_host *host;
    const mote_platform *platform;
    const mote_read_desc *desc;
    mote_mesh *mesh;
    mote_arena *kept;   /* the shape's memory */
    mote_arena scratch; /* freed when the read ends */
    mote_error *error;  /* never NULL */
    bool pending;
};

void *mote_reader_keep(mote_reader *in, size_t count, size_t size);
void *mote_reader_scratch(mote_reader *in, size_t count, size_t size); /* zeroed */

/* Fails past MOTE_MAX_ELEMENTS. */
bool mote_reader_allow(mote_reader *in, uint64_t count, const char *what);

/* After a failure: true if it was only a wait, so that the reader should go on asking for things. */
bool mote_reader_can_go_on(mote_reader *in);

/* After a texture has failed: true, with a warning, unless the failure was not the texture's own. */
bool mote_reader_can_lose_texture(mote_reader *in);

/* Ends the asking. False if anything is still awaited; otherwise every image has its pixels. */
bool mote_reader_has_everything(mote_reader *in);

void mote_reader_evict(const mote_reader *in, const void *begin, const void *end);

bool mote_reader_check_indices(mote_reader *in, const uint32_t *indices, size_t count, size_t vertex_count);

/* Takes the mesh's vertices in pairs, and replaces them by points spread along those lines. */
bool mote_reader_trace_lines(mote_reader *in);

uint8_t mote_peak_alpha(const mote_image *image);
mote_bytes mote_skip_bom(mote_bytes text);

/* From 0..255, rounded and clamped. */
static inline uint8_t mote_to_byte(double value)
{
    return value > 0 ? (uint8_t)(value < 255 ? value + 0.5 : 255) : 0;
}

/* Files are little-endian, like every processor that motefx runs on. */
static inline uint32_t mote_load_u32(const uint8_t *bytes)
{
    uint32_t value;
    __builtin_memcpy(&value, bytes, sizeof value);
    return value;
}

#endif
