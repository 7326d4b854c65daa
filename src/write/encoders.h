/* What each encoder is told, for each quality. */
#ifndef MOTE_WRITE_ENCODERS_H
#define MOTE_WRITE_ENCODERS_H

#include "write/frames.h"

static inline bool mote_output_has_sound(mote_output_kind kind)
{
    return kind == MOTE_OUTPUT_MP4 || kind == MOTE_OUTPUT_WEBM || kind == MOTE_OUTPUT_MOV;
}

/* The most that desc->coarsening can be; 0 for a format with no quantiser. */
double mote_video_coarsest(const mote_frames_desc *desc);
double mote_video_sound_bytes(const mote_frames_desc *desc);
/* ffmpeg's options for the output, with single spaces between the words. */
void mote_encoder_options(const mote_frames_desc *desc, bool keeps_alpha, bool seekable, char *out,
                          size_t size);

#endif
