#include "write/encoders.h"

#include "base/format.h"
#include "base/maths.h"
#include <math.h>

/* A quantiser on the encoder's own scale, for each mote_quality: high, draft, web and master. */
static const struct {
    double by_quality[4], doubling, coarsest;
} scales[] = {
    [MOTE_OUTPUT_MP4] = {{24, 28, 28, 14}, 6, 51},
    [MOTE_OUTPUT_WEBM] = {{33, 42, 38, 15}, 10, 63},
    [MOTE_OUTPUT_MOV] = {{2, 3.6, 3.2, 1}, 1, 5},    /* the logarithm of ProRes's */
    [MOTE_OUTPUT_WEBP] = {{15, 40, 30, 0}, 30, 100}, /* 100 less WebP's quality */
    [MOTE_OUTPUT_APNG] = {{0}, 1, 0},
    [MOTE_OUTPUT_GIF] = {{0}, 1, 0},
};

double mote_video_coarsest(const mote_frames_desc *desc)
{
    const mote_output_kind kind = desc->output.kind;
    return (scales[kind].coarsest - scales[kind].by_quality[desc->quality]) / scales[kind].doubling;
}

static double quantiser(const mote_frames_desc *desc)
{
    return scales[desc->output.kind].by_quality[desc->quality] +
           desc->coarsening * scales[desc->output.kind].doubling;
}

static unsigned sound_kilobits(const mote_frames_desc *desc)
{
    static const unsigned by_quality[] = {192, 96, 96, 320};
    return desc->output.kind == MOTE_OUTPUT_MOV ? 24 * 2 * 48 : by_quality[desc->quality];
}

double mote_video_sound_bytes(const mote_frames_desc *desc)
{
    return desc->sound ? desc->seconds * 125 * sound_kilobits(desc) : 0;
}

/* Bits go to dark, smooth areas, which would break into blocks, and narrow dead zones keep faint specks. */
#define KEEP_GLOWS                                                                                           \
    "-x264-params aq-mode=3:aq-strength=1.3:fast-pskip=0:dct-decimate=0:deadzone-intra=3:deadzone-inter=6"
static const char *const x264_effort[] = {[MOTE_QUALITY_HIGH] = "-preset veryfast " KEEP_GLOWS,
                                          [MOTE_QUALITY_DRAFT] = "-preset ultrafast",
                                          [MOTE_QUALITY_WEB] = "-preset faster " KEEP_GLOWS,
                                          [MOTE_QUALITY_MASTER] = "-preset superfast " KEEP_GLOWS};

/* An encoder states a level that allows its bit rate only if that rate has a ceiling. This one is a bit for
 * each pixel, within what level 5.2 allows. Those other than x264 have no dependable measure of quality, so
 * they get a bit rate. */
static size_t h264_options(const mote_frames_desc *desc, char *out, size_t size)
{
    static const char *const encoders[MOTE_H264_ENCODERS] = {"libx264",  "libopenh264", "h264_nvenc",
                                                             "h264_qsv", "h264_amf",    "h264_v4l2m2m"};
    const double kilobits = MOTE_CLAMP((double)desc->width * desc->height * desc->fps, 4e6, 240e6) / 1000;
    const size_t length =
        mote_format(out, size, "-f mp4 -chroma_sample_location center -c:v %s -maxrate %uk -bufsize %uk ",
                    encoders[desc->h264_encoder], (unsigned)kilobits, (unsigned)kilobits / 2);
    if (desc->h264_encoder)
        return length + mote_format(out + length, size - length, "-b:v %uk",
                                    (unsigned)(kilobits * exp2((12 - quantiser(desc)) / 6) * 0.9));
    return length + mote_format(out + length, size - length, "%s -crf %g", x264_effort[desc->quality],
                                quantiser(desc));
}

static size_t picture_options(const mote_frames_desc *desc, bool keeps_alpha, char *out, size_t size)
{
    const double q = quantiser(desc);
    switch (desc->output.kind) {
    case MOTE_OUTPUT_MP4: return h264_options(desc, out, size);
    case MOTE_OUTPUT_WEBM:
        return mote_format(
            out, size, "-f webm -c:v libvpx-vp9 -deadline %s -row-mt 1 -aq-mode 1 -b:v 0 -crf %g",
            desc->quality == MOTE_QUALITY_WEB ? "good -cpu-used 5" : "realtime -cpu-used 8", ceil(q));
    case MOTE_OUTPUT_MOV: /* A fixed quantiser spares the search for one in every slice. */
        return mote_format(out, size, "-f mov -c:v prores_ks -profile:v 4 -vendor apl0 -qscale:v %g",
                           round(exp2(q)));
    case MOTE_OUTPUT_WEBP:
        return mote_format(
            out, size,
            "-f webp -c:v libwebp_anim -pix_fmt bgra -loop %d -lossless %d -compression_level 2 -quality %g",
            desc->plays_once, q == 0, q == 0 ? 25 : 100 - q);
    case MOTE_OUTPUT_APNG:
        return mote_format(out, size, "-f apng -pix_fmt %s -plays %d -compression_level %d",
                           keeps_alpha ? "rgba" : "rgb24", desc->plays_once,
                           desc->quality == MOTE_QUALITY_DRAFT ? 1 : 5);
    default:
        /* A palette for each frame, because one for all would hold every frame in memory. Frames are stored
         * whole: ffmpeg finds changes by comparing indices, which is wrong when palettes differ. */
        return mote_format(
            out, size,
            "-f gif -loop %d -gifflags 0 -filter_complex split[a][b];[a]palettegen=stats_mode=single%s[p];"
            "[b][p]paletteuse=new=1:dither=bayer:bayer_scale=4",
            -desc->plays_once, keeps_alpha ? "" : ":reserve_transparent=0");
    }
}

void mote_encoder_options(const mote_frames_desc *desc, bool keeps_alpha, bool seekable, char *out,
                          size_t size)
{
    const mote_output_kind kind = desc->output.kind;
    size_t length = picture_options(desc, keeps_alpha, out, size);
    if (kind == MOTE_OUTPUT_MP4 || kind == MOTE_OUTPUT_MOV)
        length += mote_format(out + length, size - length, " -movflags +write_colr%s",
                              !seekable                 ? "+frag_keyframe+empty_moov"
                              : kind == MOTE_OUTPUT_MP4 ? "+faststart"
                                                        : "");
    if (desc->sound)
        mote_format(out + length, size - length, " -c:a %s -b:a %uk",
                    kind == MOTE_OUTPUT_MP4    ? "aac"
                    : kind == MOTE_OUTPUT_WEBM ? "libopus"
                                               : "pcm_s24le",
                    sound_kilobits(desc));
}
