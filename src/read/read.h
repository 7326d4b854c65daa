/* Bytes to a shape. */
#ifndef MOTE_READ_READ_H
#define MOTE_READ_READ_H

#include "base/format.h"
#include "base/shape.h"
#include "choices.h"
#include "read/platform.h"
#include "rig/clips.h"

typedef enum mote_up_choice mote_up;

typedef enum mote_cleanup_choice mote_cleanup;

/* All zero gives the defaults. */
typedef struct mote_read_desc {
    const char *part;      /* keep only the nodes with this name, and their children */
    const char *animation; /* pose by this animation's name or number */
    double pose_time;      /* seconds into it */
    const mote_clip_desc
        *clips;               /* if set, it is read in its bind pose instead, with a rig that plays these */
    const double *film_range; /* optional: the seconds of a video to take; NaN for all of it */
    size_t count;             /* of the particles that it is for, if known: a video needs no more pixels */
    const char *variant;      /* of a glTF model's materials, by name or number */
    mote_up up;
    mote_cleanup cleanup;
    float depth;         /* thickness of a picture or text, in longest sides */
    const char *font;    /* for text */
    bool skip_color;     /* colours will be replaced, so decode only the images that cut holes */
    bool keep_surface;   /* the shape itself will be drawn, so read its normal maps and finish too */
    bool as_stored;      /* for measuring: a model or cloud is not turned by custom, and loses nothing */
    unsigned background; /* its MOTE_TONE, or 0; a picture's ink of that tone is given the opposite one */
    const char *name;    /* optional, to begin warnings with */
    /* Optional. Told, in one line, of whatever is missing, left out or turned. */
    void (*warn)(void *user, const char *message);
    void *warn_user;
} mote_read_desc;

void mote_read_warn(const mote_read_desc *desc, const char *format, ...) MOTE_PRINTF(2);

static inline bool mote_read_cleans(const mote_read_desc *desc)
{
    return desc->cleanup == MOTE_CLEANUP_AUTO && !desc->as_stored;
}

/* A format is its reader, so a program links only the formats that it names. */
typedef struct mote_reader mote_reader;
typedef bool mote_read_format(mote_reader *in, mote_bytes file);
mote_read_format mote_read_gltf, mote_read_obj, mote_read_ply, mote_read_stl, mote_read_pcd, mote_read_table,
    mote_read_pts, mote_read_splat, mote_read_spz, mote_read_las, mote_read_3mf, mote_read_dxf;

/* By the first bytes, then by the extension of `name`. NULL if it is none of the formats above. */
mote_read_format *mote_find_format(const char *name, mote_bytes file);

/* Fills `out`, which keeps no pointer into `file`, with indices in range and finite positions.
 * After MOTE_ERROR_PENDING, free `out` and call again once the platform has what it was asked for.
 * Errors do not name the file. */
bool mote_read(mote_read_format *format, mote_bytes file, const mote_platform *platform,
               const mote_read_desc *desc, mote_shape *out, mote_error *error);

#endif
