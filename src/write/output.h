/* What the name after -o means. */
#ifndef MOTE_WRITE_OUTPUT_H
#define MOTE_WRITE_OUTPUT_H

#include <motefx/host.h>

typedef enum mote_output_kind {
    MOTE_OUTPUT_RAW, /* "-" */
    MOTE_OUTPUT_PNG,
    MOTE_OUTPUT_EXR,
    MOTE_OUTPUT_PLY,
    MOTE_OUTPUT_MP4,
    MOTE_OUTPUT_WEBM,
    MOTE_OUTPUT_MOV,
    MOTE_OUTPUT_GIF,
    MOTE_OUTPUT_WEBP,
    MOTE_OUTPUT_APNG,
    MOTE_OUTPUT_HTML,
    MOTE_OUTPUT_MOTE
} mote_output_kind;

typedef struct mote_output {
    const char *path; /* borrowed */
    mote_output_kind kind;
    bool sequence;
} mote_output;

/* By extension, in any case. %d or %04d in the file's own name makes a PNG, EXR or PLY sequence; any other %
 * is plain text. */
bool mote_output_parse(const char *path, mote_output *out, mote_error *error);

/* Whether ffmpeg encodes it. */
bool mote_output_is_video(mote_output_kind kind);

/* Finds out before slow work whether the file can be written, and whether ffmpeg is there if needed. */
bool mote_output_check(const mote_output *output, mote_error *error);

/* The path itself unless it is a sequence. */
bool mote_output_frame_path(const mote_output *output, uint64_t frame, char *path, size_t size,
                            mote_error *error);

/* The frame of a sequence that a file with this name, without its folder, would be; false if none. */
bool mote_output_frame_of(const mote_output *output, const char *name, uint64_t *frame);

/* Up to and including the last slash. */
size_t mote_folder_length(const char *path);

#endif
