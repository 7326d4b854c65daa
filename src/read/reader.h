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

/* How files of a kind usually stand, though they do not say so. */
typedef enum mote_custom {
    MOTE_CUSTOM_NONE,
    MOTE_CUSTOM_CAD,    /* Z up */
    MOTE_CUSTOM_SURVEY, /* Z up */
    MOTE_CUSTOM_SPLATS, /* -Y up */
    MOTE_CUSTOM_VRM_0,  /* facing -Z */
    MOTE_CUSTOM_Y_UP    /* whatever its coordinates suggest */
} mote_custom;

struct mote_reader {
    const mote_host *host;
    const mote_platform *platform;
    const mote_read_desc *desc;
    mote_shape *shape;
    mote_mesh *mesh;    /* the shape's */
    mote_arena *kept;   /* the shape's memory */
    mote_arena scratch; /* freed when the read ends */
    mote_error *error;  /* never NULL */
    bool pending;
    bool textures_optional; /* even a damaged one is only a warning */
    /* What the format's reader found out, for mote_read to act on. */
    mote_custom custom;
    bool declares_z_up;
    bool may_be_degrees; /* x and y, if they are small enough */
    bool named_degrees;
    bool has_opacity; /* the points' alpha says how much each shows */
};

void *mote_reader_keep(mote_reader *in, size_t count, size_t size);
void *mote_reader_scratch(mote_reader *in, size_t count, size_t size); /* zeroed */

/* Fails past MOTE_MAX_ELEMENTS. */
bool mote_reader_allow(mote_reader *in, uint64_t count, const char *what);

/* After a failure: true if it was only a wait, so that the reader should go on asking for things. */
bool mote_reader_can_go_on(mote_reader *in);

/* After a texture has failed: true, with a warning, if the shape can do without it; otherwise adds the way
 * out. */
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

/* A splat's colour, from its constant spherical harmonic. */
static inline double mote_splat_color(double harmonic)
{
    return 0.5 + 0.28209479177387814 * harmonic;
}

/* -1 if it is none. */
static inline int mote_hex_digit(char c)
{
    return c >= '0' && c <= '9' ? c - '0' : (c | 32) >= 'a' && (c | 32) <= 'f' ? (c | 32) - 'a' + 10 : -1;
}

/* Files are little-endian, like every processor that motefx runs on. */
static inline uint32_t mote_load_u32(const uint8_t *bytes)
{
    uint32_t value;
    __builtin_memcpy(&value, bytes, sizeof value);
    return value;
}

#endif
