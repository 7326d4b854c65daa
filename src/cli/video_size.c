#include "cli/video_size.h"

#include "base/error.h"
#include "base/maths.h"
#include "write/encoders.h"
#include <math.h>

/* At 1280x720, for --quality web. */
#define WEB_BYTES_A_SECOND 300e3
/* Shares of the limit: what a try aims at, and the least that is not worth another. */
#define AIM 0.93
#define GOOD_ENOUGH 0.75
enum { MOST_REFINEMENTS = 4 };

mote_size_search mote_size_search_begin(mote_frames_desc *desc, uint64_t max_size)
{
    mote_size_search search = {
        .limit = max_size, .binding = max_size, .overhead = mote_video_sound_bytes(desc)};
    if (!max_size && desc->quality == MOTE_QUALITY_WEB && mote_video_coarsest(desc) > 0) {
        const double share = pow((double)desc->width * desc->height / (1280 * 720), 0.75);
        search.limit = (uint64_t)fmax(WEB_BYTES_A_SECOND * fmax(share, 0.25) * fmax(desc->seconds, 2),
                                      2 * search.overhead);
    }
    desc->most_bytes = search.limit;
    return search;
}

/* In logarithms, size falls about as fast as the quantiser grows; two tries give the true slope. */
static double coarsening_for(const mote_size_search *search, double a, double a_bytes, double b,
                             double b_bytes, double least_slope)
{
    const double from = log2(fmax(a_bytes - search->overhead, 1));
    const double slope = b_bytes > 0 ? (from - log2(fmax(b_bytes - search->overhead, 1))) / (b - a) : 1.3;
    return a +
           (from - log2(fmax(AIM * (double)search->limit - search->overhead, 1))) / fmax(slope, least_slope);
}

bool mote_size_search_next(mote_size_search *s, uint64_t bytes, mote_frames_desc *desc, mote_error *error)
{
    const double tried = desc->coarsening, coarsest = mote_video_coarsest(desc);
    const double earlier = s->too_fine, earlier_bytes = s->too_fine_bytes;
    const bool fits = bytes <= s->limit;
    *(fits ? &s->fitting : &s->too_fine) = tried;
    *(fits ? &s->fitting_bytes : &s->too_fine_bytes) = (double)bytes;
    desc->least_bytes = ++s->tries < MOST_REFINEMENTS ? (uint64_t)(GOOD_ENOUGH * (double)s->limit) : 0;
    if (s->fitting_bytes > 0) {
        /* Where the curve bends, a guess that fell short would do so again. */
        const double least = s->too_fine + (fits ? 0.1 : 0.35) * (s->fitting - s->too_fine);
        const double between =
            coarsening_for(s, s->too_fine, s->too_fine_bytes, s->fitting, s->fitting_bytes, 1e-3);
        desc->coarsening =
            s->tries > MOST_REFINEMENTS + 1 ? s->fitting : MOTE_CLAMP(between, least, s->fitting);
        /* An encoder with threads may not repeat itself exactly. */
        s->fitting_bytes = tried == s->fitting && !fits ? 0 : s->fitting_bytes;
        return true;
    }
    if (tried >= coarsest)
        return mote_fail(error, MOTE_ERROR_LIMIT,
                         "%s: --max-size is %llu bytes, and it cannot be made smaller than %llu; lower "
                         "--resolution or --fps",
                         desc->output.path, (unsigned long long)s->limit, (unsigned long long)bytes);
    const double next =
        coarsening_for(s, tried, (double)bytes, earlier, earlier == tried ? 0 : earlier_bytes, 0.7);
    desc->coarsening = fmin(fmax(next, tried + 0.1 * s->tries), coarsest);
    if (desc->coarsening == coarsest && !s->binding)
        desc->most_bytes = desc->least_bytes = 0;
    return true;
}
