/* A video is decoded whole, so that any frame can be drawn at once: twice, since its length decides its size.
 */
#include "native/load/video.h"

#include "base/error.h"
#include "base/maths.h"
#include "native/load/child.h"
#include "read/film.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FRAMES_A_SECOND = 30,
    LONGEST_VIDEO = 120,
    MOST_PIXELS = 1 << 28,
    FEWEST_PIXELS = 1 << 16,
    PAM_HEADER_ROOM = 96
};

typedef struct decoded {
    mote_bytes pictures;
    uint32_t width, height;
    size_t header, count;
} decoded;

static bool find_pictures(decoded *video)
{
    char header[PAM_HEADER_ROOM + 1] = "";
    if (video->pictures.size)
        memcpy(header, video->pictures.data, MOTE_MIN(video->pictures.size, PAM_HEADER_ROOM));
    const char *width = strstr(header, "WIDTH "), *height = strstr(header, "HEIGHT "),
               *end = strstr(header, "ENDHDR\n");
    if (!width || !height || !end)
        return false;
    video->width = (uint16_t)strtoul(width + strlen("WIDTH "), NULL, 10);
    video->height = (uint16_t)strtoul(height + strlen("HEIGHT "), NULL, 10);
    video->header = (size_t)(end - header) + strlen("ENDHDR\n");
    video->count = video->pictures.size / (video->header + 4 * (size_t)video->width * video->height);
    return video->count && video->width && video->height;
}

/* With square pixels, and no more of them than `pixels`. */
static bool decode(mote_files *files, mote_bytes file, const double range[2], size_t pixels, decoded *out,
                   mote_error *error)
{
    char filters[256], start[32], length[32];
    snprintf(filters, sizeof filters,
             "fps=%d,scale=w='max(min(iw*sar,sqrt(%zu*dar)),2)':h='max(ow/dar,2)':flags=area,setsar=1",
             FRAMES_A_SECOND, pixels);
    mote_format(start, sizeof start, "%ums", (unsigned)(1000 * range[0]));
    mote_format(length, sizeof length, "%ums",
                (unsigned)(1000 * MOTE_MIN(range[1] - range[0], LONGEST_VIDEO + 1)));
    mote_child_desc child = mote_child_defaults("ffmpeg's video", file);
    child.seconds += 600;
    child.memory += (uint64_t)4 << 30;
    child.arguments[0] = filters;
    child.arguments[1] = start;
    child.arguments[2] = length;
    return mote_run_child(files, &child, &out->pictures, error) &&
           (find_pictures(out) ||
            mote_fail(error, MOTE_ERROR_FORMAT,
                      range[0] > 0 ? "clip.range: it has no frame there" : "it has no frame"));
}

bool mote_read_video(mote_files *files, mote_bytes file, const mote_read_desc *desc, mote_shape *out,
                     mote_error *error)
{
    const double *range =
        desc->film_range && !isnan(desc->film_range[0]) ? desc->film_range : (const double[]){0, INFINITY};
    decoded video;
    if (!decode(files, file, range, 64, &video, error))
        return false;
    if (video.count > (size_t)LONGEST_VIDEO * FRAMES_A_SECOND)
        return mote_fail(error, MOTE_ERROR_LIMIT,
                         "it lasts more than %d s; choose a part of it with clip.range", LONGEST_VIDEO);
    if (!decode(files, file, range, MOTE_MIN(MOTE_MAX(desc->count, FEWEST_PIXELS), MOST_PIXELS / video.count),
                &video, error))
        return false;
    const mote_film head = {.width = video.width,
                            .height = video.height,
                            .frame_count = (uint32_t)video.count,
                            .seconds = (float)video.count / FRAMES_A_SECOND};
    const size_t size = 4 * (size_t)video.width * video.height;
    mote_film *film = mote_alloc(out->arena.host, mote_film_size(&head), 1, error);
    if (!film)
        return false;
    *film = head;
    for (size_t i = 0; i < video.count; i++)
        memcpy(mote_film_frame(film, i), video.pictures.data + i * (video.header + size) + video.header,
               size);
    if (mote_film_shape(film, desc, out, error))
        return true;
    mote_free(out->arena.host, film);
    return false;
}
