/* A video's frames, each as its change from the one before. */
#include "bake/film.h"

#include "base/error.h"
#include "base/parallel.h"
#include <math.h>
#include <string.h>

/* A change is in steps of this many levels, so that noise costs little. */
enum { STEP = 6, MOST_TEXELS = 1 << 27, LONGEST_SIDE = 65535 };

typedef struct stored_head {
    uint32_t width, height, frame_count;
    float seconds, start, speed, to_texel[2][4];
} stored_head;

_Static_assert(sizeof(stored_head) == 56, "it is stored as it stands, little-endian");

/* A record holds two texels. */
static size_t records_for(size_t texels)
{
    return (texels + 1) / 2;
}

static void encode_frame(const uint8_t *shown, const uint8_t *wanted, size_t texels, mote_record *records)
{
    memset(records, 0, records_for(texels) * sizeof *records);
    for (size_t i = 0; i < texels; i++) {
        int steps[4];
        for (size_t k = 0; k < 4; k++) {
            const int goal = wanted[4 * i + k], change = goal - shown[4 * i + k];
            /* Overshooting is clamped, so black, white and the ends of alpha come out exact. */
            const int rounding = goal == 0 || goal == 255 ? STEP - 1 : STEP / 3;
            steps[k] = (change + (change < 0 ? -rounding : rounding)) / STEP;
        }
        uint16_t *fields = records[i / 2].fields + 4 * (i % 2);
        fields[0] = (uint16_t)steps[1];
        fields[1] = (uint16_t)(steps[0] - steps[1]);
        fields[2] = (uint16_t)(steps[2] - steps[1]);
        fields[3] = (uint16_t)steps[3];
    }
}

static void advance_frame(uint8_t *shown, size_t texels, const mote_record *records)
{
    for (size_t i = 0; i < texels; i++) {
        const uint16_t *fields = records[i / 2].fields + 4 * (i % 2);
        const int16_t steps[4] = {(int16_t)(fields[0] + fields[1]), (int16_t)fields[0],
                                  (int16_t)(fields[0] + fields[2]), (int16_t)fields[3]};
        for (size_t k = 0; k < 4; k++)
            shown[4 * i + k] = (uint8_t)MOTE_CLAMP(shown[4 * i + k] + STEP * steps[k], 0, 255);
    }
}

bool mote_put_film(mote_baking *out, const mote_film *film)
{
    const size_t texels = (size_t)film->width * film->height;
    if ((uint64_t)texels * film->frame_count > MOST_TEXELS)
        return mote_fail(out->error, MOTE_ERROR_LIMIT,
                         "at this count, at most %zu s of a video can be baked; lower it, or set clip.range",
                         (size_t)(MOST_TEXELS / (double)texels * film->seconds / film->frame_count));
    stored_head head = {film->width, film->height, film->frame_count, film->seconds, film->start,
                        film->speed, {{0}}};
    memcpy(head.to_texel, film->to_texel, sizeof head.to_texel);
    mote_arena arena = {.host = out->host};
    uint8_t *shown = mote_arena_zero(&arena, texels, 4, out->error);
    mote_record *records = mote_arena_alloc(&arena, records_for(texels), sizeof *records, out->error);
    bool done = shown && records && mote_put(out, &head, sizeof head);
    for (size_t frame = 0; done && frame < film->frame_count; frame++) {
        encode_frame(shown, (const uint8_t *)mote_film_frame(film, frame), texels, records);
        advance_frame(shown, texels, records);
        done = mote_put_records(out, records, records_for(texels));
    }
    mote_arena_free(&arena);
    return done;
}

static bool is_sound(const stored_head *head, size_t bytes_left)
{
    const uint64_t texels = (uint64_t)head->width * head->height;
    bool sound = texels && MOTE_MAX(head->width, head->height) <= LONGEST_SIDE && head->frame_count &&
                 texels * head->frame_count <= MOST_TEXELS &&
                 (uint64_t)head->frame_count * mote_block_count(records_for((size_t)texels)) <=
                     bytes_left / MOTE_BLOCK_SMALLEST &&
                 head->seconds >= 1e-3f * (float)head->frame_count && head->seconds <= 1e6f &&
                 head->start >= 0 && head->start <= 1e6f && head->speed >= 0 && head->speed <= 100;
    for (int i = 0; i < 8; i++)
        sound &= fabsf(head->to_texel[i / 4][i % 4]) < 1e15f;
    return sound;
}

static bool take_frames(mote_unbaking *in, mote_film *film)
{
    const size_t texels = (size_t)film->width * film->height;
    bool done = true;
    for (size_t frame = 0; done && frame < film->frame_count; frame++) {
        uint32_t *shown = mote_film_frame(film, frame);
        mote_arena arena = {.host = in->host};
        const mote_record *records = mote_take_records(in, &arena, records_for(texels));
        if ((done = records))
            advance_frame(frame ? memcpy(shown, shown - texels, 4 * texels) : memset(shown, 0, 4 * texels),
                          texels, records);
        mote_arena_free(&arena);
    }
    return done;
}

mote_film *mote_take_film(mote_unbaking *in, uint64_t memory_limit)
{
    stored_head stored;
    mote_bytes bytes;
    if (!mote_take(in, sizeof stored, &bytes))
        return NULL;
    memcpy(&stored, bytes.data, sizeof stored);
    if (!is_sound(&stored, in->rest.size) && !mote_damaged(in, "a video's size or times make no sense"))
        return NULL;
    mote_film head = {.width = stored.width,
                      .height = stored.height,
                      .frame_count = stored.frame_count,
                      .seconds = stored.seconds,
                      .start = stored.start,
                      .speed = stored.speed};
    memcpy(head.to_texel, stored.to_texel, sizeof head.to_texel);
    mote_film *film = mote_part_fits(in, "video", mote_film_size(&head), memory_limit)
                          ? mote_alloc(in->host, mote_film_size(&head), 1, in->error)
                          : NULL;
    if (!film)
        return NULL;
    *film = head;
    if (take_frames(in, film)) {
        mote_film_finish(in->host, film);
        return film;
    }
    mote_free(in->host, film);
    return NULL;
}
