#include "rig/clips.h"

#include "base/error.h"
#include "base/format.h"
#include "base/maths.h"
#include <string.h>

static char lower(char c)
{
    return c >= 'A' && c <= 'Z' ? (char)(c + 'a' - 'A') : c;
}

/* SIZE_MAX unless it is all digits. */
static size_t number_in(const char *text, size_t length)
{
    size_t number = 0;
    for (size_t i = 0; i < length; i++) {
        if (text[i] < '0' || text[i] > '9' || i > 8)
            return SIZE_MAX;
        number = 10 * number + (size_t)(text[i] - '0');
    }
    return length ? number : SIZE_MAX;
}

/* By its name, then by that in any letter case, then by number. */
static size_t find_clip(const mote_clip *clips, size_t count, const char *name, size_t length)
{
    for (int exact = 1; exact >= 0; exact--)
        for (size_t i = 0; i < count; i++) {
            const char *own = clips[i].name;
            size_t same = 0;
            while (same < length && (exact ? own[same] == name[same] : lower(own[same]) == lower(name[same])))
                same++;
            if (length && same == length && !own[same])
                return i;
        }
    return number_in(name, length);
}

static bool no_such_clip(const mote_clip *clips, size_t count, const char *name, size_t length,
                         mote_error *error)
{
    char names[300] = " none";
    size_t used = 0;
    for (size_t i = 0; i < count; i++)
        if (*clips[i].name && used + strlen(clips[i].name) + 3 < sizeof names)
            used += mote_format(names + used, sizeof names - used, used ? ", %s" : " %s", clips[i].name);
    return mote_fail(error, MOTE_ERROR_ARGUMENT, "it has no animation \"%.*s\"; names to choose from:%s",
                     (int)MOTE_MIN(length, 100), name, names);
}

static size_t trimmed(const char *text, size_t length)
{
    while (length && text[length - 1] == ' ')
        length--;
    return length;
}

/* Splits "NAME*N". */
static size_t repeats_in(const char *name, size_t *length)
{
    const char *star = memchr(name, '*', *length);
    if (!star)
        return 1;
    const char *digits = star + 1 + strspn(star + 1, " ");
    const size_t repeats = digits < name + *length ? number_in(digits, (size_t)(name + *length - digits)) : 0;
    *length = trimmed(name, (size_t)(star - name));
    return repeats;
}

static bool add_clip(const mote_clip *clips, size_t count, const mote_clip_desc *desc, const char *name,
                     size_t length, mote_playlist *out, mote_error *error)
{
    const size_t repeats = find_clip(clips, count, name, length) < count ? 1 : repeats_in(name, &length);
    const size_t clip = find_clip(clips, count, name, length);
    if (clip >= count)
        return no_such_clip(clips, count, name, length, error);
    if (!repeats || repeats > 1000 || out->count == MOTE_MOST_PLAYED_CLIPS)
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "animation: it lists up to %d clips, each played from 1 to 1000 times",
                         MOTE_MOST_PLAYED_CLIPS);
    const double seconds = clips[clip].seconds;
    const bool is_whole = isnan(desc->range[0]);
    const double start = is_whole ? 0 : desc->range[0],
                 end = is_whole ? seconds : MOTE_MIN(desc->range[1], seconds);
    if (!is_whole && start >= end)
        return mote_fail(error, MOTE_ERROR_ARGUMENT,
                         "clip.range: nothing lies from %g to %g s, in a clip that lasts %g s",
                         desc->range[0], desc->range[1], seconds);
    out->items[out->count++] = (struct mote_played_clip){(uint32_t)clip, (uint32_t)repeats, start, end};
    return true;
}

bool mote_choose_clips(const mote_clip *clips, size_t count, const mote_clip_desc *desc, mote_playlist *out,
                       mote_error *error)
{
    out->count = 0;
    if (!desc->names)
        return add_clip(&(mote_clip){"", clips->seconds}, 1, desc, "0", 1, out, error);
    const char *names = desc->names;
    if (find_clip(clips, count, names, strlen(names)) < count)
        return add_clip(clips, count, desc, names, strlen(names), out, error);
    do {
        names += strspn(names, " ");
        const size_t length = strcspn(names, ",");
        if (!add_clip(clips, count, desc, names, trimmed(names, length), out, error))
            return false;
        names += length;
    } while (*names++);
    return true;
}
