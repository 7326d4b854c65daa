/* One job of the helper. The process ends straight after it, so a job need free nothing. */
#ifndef MOTE_NATIVE_HELPER_JOB_H
#define MOTE_NATIVE_HELPER_JOB_H

#include "base/error.h"
#include "native/helper/protocol.h"
#include "native/library.h"
#include "read/platform.h"
#include <stdio.h>

typedef struct mote_helper_job {
    char **arguments;
    mote_bytes input; /* may be written, and is followed by a zero byte */
    FILE *out;
    mote_helper_report report;
} mote_helper_job;

typedef bool mote_helper_work(mote_helper_job *job, mote_error *error);

/* Sets the limits, does the work and reports. */
_Noreturn void mote_helper_serve(char **words, mote_helper_work *work);

bool mote_helper_has_option(const mote_helper_job *job, const char *word);
#define mote_helper_warn(job, ...)                                                                           \
    mote_format((job)->report.warning, sizeof(job)->report.warning, __VA_ARGS__)

/* Zeroed room for RGBA, within the limit on pixels. */
uint8_t *mote_helper_pixels(uint32_t width, uint32_t height, mote_error *error);
void mote_helper_unpremultiply(uint8_t *pixels, size_t count);
void mote_helper_write_picture(const mote_helper_job *job, const mote_image *picture);

#define MOTE_HELPER_INPUT_URL "file:/proc/self/fd/3"
/* Its output is the job's. `arguments` end with NULL; `refusal` is the message if it fails. */
bool mote_helper_run_ffmpeg(mote_helper_job *job, const char *const *arguments, const char *what,
                            const char *refusal, mote_error *error);

mote_helper_work mote_convert_model, mote_render_text, mote_render_labels, mote_render_svg, mote_decode_heif,
    mote_decode_tiff, mote_decode_rare_image, mote_decode_sound, mote_decode_video;

#endif
