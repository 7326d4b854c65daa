#include "write/frames.h"

#include "base/error.h"
#include "base/memory.h"
#include "write/png.h"
#include "write/raw.h"
#include "write/video.h"
#include <string.h>

enum { LONGEST_SIDE = 32768 };

struct mote_frames {
    mote_host host;
    mote_arena arena;
    mote_frames_desc desc;
    mote_destination destination;
    mote_raw raw;
    mote_png *png;
    mote_video *video;
    uint64_t written;
    bool incomplete;
};

static bool start(mote_frames *frames, mote_error *error)
{
    mote_frames_desc *desc = &frames->desc;
    mote_output *output = &desc->output;
    if (!desc->width || !desc->height || desc->width > LONGEST_SIDE || desc->height > LONGEST_SIDE)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "a frame's sides must be 1 to %d pixels, not %ux%u",
                         LONGEST_SIDE, desc->width, desc->height);
    output->path = mote_arena_text(&frames->arena, output->path, strlen(output->path), error);
    if (!output->path)
        return false;
    switch (output->kind) {
    case MOTE_OUTPUT_RAW: mote_raw_open(&frames->raw); return true;
    case MOTE_OUTPUT_PNG:
        frames->png = mote_png_create(&frames->arena, desc->width, desc->height, desc->transparent, 8, error);
        return frames->png;
    case MOTE_OUTPUT_MP4:
    case MOTE_OUTPUT_WEBM:
    case MOTE_OUTPUT_MOV:
    case MOTE_OUTPUT_GIF:
    case MOTE_OUTPUT_WEBP:
    case MOTE_OUTPUT_APNG:
        if (mote_destination_open(&frames->destination, &frames->host, output->path, error))
            frames->video = mote_video_start(&frames->arena, desc, &frames->destination, error);
        return frames->video;
    default: return mote_fail(error, MOTE_ERROR_ARGUMENT, "%s cannot hold pictures", output->path);
    }
}

mote_frames *mote_frames_open(const mote_host *host, const mote_frames_desc *desc, mote_error *error)
{
    mote_frames *frames = mote_alloc_zero(host, 1, sizeof *frames, error);
    if (!frames)
        return NULL;
    frames->host = *host;
    frames->arena.host = &frames->host;
    frames->desc = *desc;
    if (start(frames, error))
        return frames;
    mote_frames_abort(frames);
    return NULL;
}

static bool write_png(mote_frames *frames, uint64_t frame, const uint8_t *rgba, mote_error *error)
{
    const mote_output *output = &frames->desc.output;
    if (!output->sequence && frames->written)
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "%s holds one frame; put %%04d in the name for a sequence", output->path);
    char path[PATH_MAX];
    return mote_output_frame_path(output, frame, path, sizeof path, error) &&
           mote_destination_open(&frames->destination, &frames->host, path, error) &&
           mote_png_write(frames->png, rgba, frames->desc.label, &frames->destination, error) &&
           (!output->sequence || mote_destination_commit(&frames->destination, error));
}

static bool fail_incomplete(const mote_frames *frames, mote_error *error)
{
    return mote_fail(error, MOTE_ERROR_IO, "%s was not written in full", frames->desc.output.path);
}

bool mote_frames_write(mote_frames *frames, uint64_t frame, const uint8_t *rgba, mote_error *error)
{
    if (frames->incomplete)
        return fail_incomplete(frames, error);
    const size_t size = (size_t)frames->desc.width * frames->desc.height * 4;
    const bool ok = frames->video ? mote_video_write(frames->video, rgba, error)
                    : frames->png ? write_png(frames, frame, rgba, error)
                                  : mote_raw_write(&frames->raw, &frames->host, rgba, size, error);
    frames->written += ok;
    frames->incomplete = !ok;
    return ok;
}

static bool complete(mote_frames *frames, mote_error *error)
{
    const mote_output *output = &frames->desc.output;
    if (frames->incomplete)
        return fail_incomplete(frames, error);
    if (output->sequence || output->kind == MOTE_OUTPUT_RAW)
        return true;
    if (!frames->written)
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "%s would have no frames", output->path);
    return (!frames->video || mote_video_finish(frames->video, error)) &&
           mote_destination_commit(&frames->destination, error);
}

bool mote_frames_finish(mote_frames *frames, mote_error *error)
{
    const bool ok = complete(frames, error);
    mote_frames_abort(frames);
    return ok;
}

void mote_frames_abort(mote_frames *frames)
{
    if (!frames)
        return;
    if (frames->video)
        mote_video_stop(frames->video);
    mote_raw_close(&frames->raw);
    mote_destination_discard(&frames->destination);
    mote_arena_free(&frames->arena);
    const mote_host host = frames->host;
    mote_free(&host, frames);
}
