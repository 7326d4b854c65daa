#include "cli/window/overlay.h"

#include "base/maths.h"
#include "cli/window/task.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

#define FADE_SECONDS 0.16

/* Lengths here are in the pixels of an ordinary display. */
enum { MARGIN = 18, BAR_HEIGHT = 40, WIDEST_BAR = 760, NARROWEST_BAR = 120, ROOMY_BAR = 400, BUTTON = 44 };
enum { HELP_PADDING = 24, HELP_ROW = 27, WIDEST_NEWS = 720, NEWS_INDENT = 34 };

static const mote_ink bright = 0xf2f4f8ff, dim = 0x9aa1b2ff, groove = 0xffffff2e, keycap = 0xffffff1c;
static const mote_ink tones[] = {
    [MOTE_TONE_BUSY] = 0x7aa7ffff, [MOTE_TONE_GOOD] = 0x5fd39aff, [MOTE_TONE_BAD] = 0xff6b6bff};

static const char *const help_rows[][2] = {
    {"Drag", "Orbit"},
    {"Scroll", "Zoom"},
    {"C", "Reset the camera"},
    {"Space", "Pause or play"},
    {"Left / Right", "A second back or on; with Shift, a frame"},
    {"Home", "Go to the start"},
    {"Drop a file", "Morph to it, or open a scene"},
    {"R", "Reload the scene and its shapes"},
    {"S", "Save a still"},
    {"F", "Full screen"},
    {"H", "Show or hide this help"},
    {"Q", "Quit"},
};

/* Numbers change every frame, so they are put together from single characters. */
static const char characters[] = "0123456789:./ fps?";

enum {
    HELP_ROWS = MOTE_COUNT_OF(help_rows),
    FIRST_CHARACTER = 2 * HELP_ROWS,
    LABEL_COUNT = FIRST_CHARACTER + sizeof characters - 1
};

/* A task owns one of these while it runs. */
typedef struct lettering {
    mote_task task;
    mote_arena arena;
    mote_label *labels;
    size_t count;
} lettering;

struct mote_overlay {
    const mote_host *host;
    float scale;
    mote_overlay_state state;
    mote_panel panels[MOTE_PANEL_COUNT];
    float track_left, track_right; /* within the bar */
    lettering fixed, changing;
    mote_label labels[LABEL_COUNT], news_label;
    char spellings[sizeof characters][2];
    mote_news news; /* the one being lettered, or last lettered */
    bool news_is_stale, has_news;
};

static bool letter(void *context, mote_error *error)
{
    lettering *job = context;
    mote_arena_free(&job->arena);
    return mote_letter(&job->arena, job->labels, job->count, error);
}

mote_overlay *mote_overlay_create(const mote_host *host, float scale, mote_error *error)
{
    mote_overlay *o = mote_alloc_zero(host, 1, sizeof *o, error);
    if (!o)
        return NULL;
    for (int i = 0; i < FIRST_CHARACTER; i++)
        o->labels[i] = (mote_label){
            .text = help_rows[i / 2][i % 2], .size = (i % 2 ? 13 : 12) * scale, .bold = i % 2 == 0};
    for (int i = 0; characters[i]; i++) {
        o->spellings[i][0] = characters[i];
        o->labels[FIRST_CHARACTER + i] =
            (mote_label){.text = o->spellings[i], .size = 13 * scale, .bold = characters[i] == '?'};
    }
    o->host = host;
    o->scale = scale;
    o->fixed = (lettering){.arena.host = host, .labels = o->labels, .count = LABEL_COUNT};
    o->changing = (lettering){.arena.host = host, .labels = &o->news_label, .count = 1};
    mote_task_start(&o->fixed.task, 1, letter, &o->fixed);
    return o;
}

void mote_overlay_destroy(mote_overlay *overlay)
{
    if (!overlay)
        return;
    mote_task_stop(&overlay->fixed.task);
    mote_task_stop(&overlay->changing.task);
    mote_arena_free(&overlay->fixed.arena);
    mote_arena_free(&overlay->changing.arena);
    for (int i = 0; i < MOTE_PANEL_COUNT; i++)
        mote_free(overlay->host, overlay->panels[i].pixels);
    mote_free(overlay->host, overlay);
}

static const mote_label *character(const mote_overlay *o, char c)
{
    return &o->labels[FIRST_CHARACTER + (strchr(characters, c) - characters)];
}

/* Every digit takes the room of a 0, so that a running number stands still. */
static float advance_of(const mote_overlay *o, char c)
{
    return (float)character(o, c >= '1' && c <= '9' ? '0' : c)->width;
}

static float width_of(const mote_overlay *o, const char *text)
{
    float width = 0;
    while (*text)
        width += advance_of(o, *text++);
    return width;
}

static float paint_characters(mote_overlay *o, const char *text, float x, mote_ink ink)
{
    mote_panel *bar = &o->panels[MOTE_PANEL_BAR];
    for (; *text; x += advance_of(o, *text++))
        mote_paint_label(bar, character(o, *text),
                         x + (advance_of(o, *text) - (float)character(o, *text)->width) / 2,
                         (float)bar->height / 2, ink);
    return x;
}

static void write_time(char *out, size_t size, const char *before, double seconds)
{
    const unsigned tenths = (unsigned)(MOTE_CLAMP(seconds, 0, 1e7) * 10 + 1e-6);
    snprintf(out, size, "%s%u:%02u.%u", before, tenths / 600, tenths / 10 % 60, tenths % 10);
}

static void paint_button(mote_panel *bar, float s, bool playing)
{
    const float middle = (float)bar->height / 2, left = roundf(19 * s), stroke = roundf(3 * s);
    if (!playing)
        mote_paint_arrow(bar, (mote_box){left, middle - 7 * s, 12 * s, 14 * s}, bright);
    for (int i = 0; playing && i < 2; i++)
        mote_paint_box(bar, (mote_box){left + (float)i * roundf(7 * s), middle - 6 * s, stroke, 12 * s}, s,
                       bright);
}

static void paint_track(mote_overlay *o)
{
    mote_panel *bar = &o->panels[MOTE_PANEL_BAR];
    const float s = o->scale, middle = (float)bar->height / 2, length = o->track_right - o->track_left;
    const float played = length * (float)MOTE_CLAMP(o->state.position / o->state.length, 0, 1);
    mote_paint_box(bar, (mote_box){o->track_left, middle - 2 * s, length, 4 * s}, 2 * s, groove);
    mote_paint_box(bar, (mote_box){o->track_left, middle - 2 * s, played, 4 * s}, 2 * s,
                   tones[MOTE_TONE_BUSY]);
    mote_paint_box(bar, (mote_box){o->track_left + played - 6 * s, middle - 6 * s, 12 * s, 12 * s}, 6 * s,
                   bright);
}

static void paint_figures(mote_overlay *o)
{
    const float s = o->scale, end = o->track_right + 8 * s;
    char position[32], length[32], rate[32];
    write_time(position, sizeof position, "", o->state.position);
    write_time(length, sizeof length, " / ", o->state.length);
    snprintf(rate, sizeof rate, "%.0f fps", MOTE_CLAMP(o->state.rate, 0, 999));
    const float time_width = width_of(o, length + strlen(" / "));
    paint_characters(o, position, o->track_left + time_width - width_of(o, position), bright);
    o->track_left = paint_characters(o, length, o->track_left + time_width, dim) + 18 * s;
    if (o->state.rate > 0)
        paint_characters(o, rate, end - width_of(o, rate), dim);
    o->track_right = end - width_of(o, "000 fps") - 10 * s;
}

static bool paint_bar(mote_overlay *o, mote_error *error)
{
    mote_panel *bar = &o->panels[MOTE_PANEL_BAR];
    const float s = o->scale, height = 2 * roundf(BAR_HEIGHT * s / 2);
    const float width =
        roundf(MOTE_CLAMP((float)o->state.width - 2 * MARGIN * s, NARROWEST_BAR * s, WIDEST_BAR * s));
    if (!mote_panel_begin(o->host, bar, (int)width, (int)height, height / 2, error))
        return false;
    bar->y = o->state.height - bar->height - (int)(MARGIN * s);
    o->track_left = BUTTON * s;
    o->track_right = width - (BUTTON + 8) * s;
    paint_button(bar, s, o->state.playing);
    if (width >= ROOMY_BAR * s)
        paint_figures(o);
    paint_track(o);
    const float middle = width - height / 2;
    mote_paint_box(bar, (mote_box){middle - 12 * s, height / 2 - 12 * s, 24 * s, 24 * s}, 12 * s, keycap);
    paint_characters(o, "?", middle - advance_of(o, '?') / 2, bright);
    return true;
}

static bool paint_help(mote_overlay *o, mote_error *error)
{
    mote_panel *card = &o->panels[MOTE_PANEL_HELP];
    const float s = o->scale;
    int widest[2] = {0, 0};
    for (int i = 0; i < FIRST_CHARACTER; i++)
        widest[i % 2] = MOTE_MAX(widest[i % 2], o->labels[i].width);
    const float keys_end = (HELP_PADDING + 16) * s + (float)widest[0], words = keys_end + 14 * s;
    if (!mote_panel_begin(o->host, card, (int)(words + HELP_PADDING * s) + widest[1],
                          (int)((HELP_ROWS * HELP_ROW + 2 * MARGIN) * s), 14 * s, error))
        return false;
    for (int row = 0; row < HELP_ROWS; row++) {
        const mote_label *key = &o->labels[2 * row];
        const float middle = roundf((MARGIN + ((float)row + 0.5f) * HELP_ROW) * s);
        const float width = MOTE_MAX((float)key->width + 16 * s, 26 * s), left = roundf(keys_end - width);
        mote_paint_box(card, (mote_box){left, middle - 11 * s, width, 22 * s}, 6 * s, keycap);
        mote_paint_label(card, key, left + (width - (float)key->width) / 2, middle, bright);
        mote_paint_label(card, key + 1, words, middle, 0xc9cedaff);
    }
    return true;
}

static bool paint_news(mote_overlay *o, mote_error *error)
{
    mote_panel *card = &o->panels[MOTE_PANEL_NEWS];
    const float s = o->scale;
    if (!mote_panel_begin(o->host, card, o->news_label.width + (int)((NEWS_INDENT + MARGIN) * s),
                          o->news_label.height + (int)(MARGIN * s), 12 * s, error))
        return false;
    const float middle = (float)card->height / 2;
    card->y = (int)(MARGIN * s);
    mote_paint_box(card, (mote_box){16 * s, middle - 4 * s, 8 * s, 8 * s}, 4 * s, tones[o->news.tone]);
    mote_paint_label(card, &o->news_label, NEWS_INDENT * s, middle, bright);
    return true;
}

/* The card keeps the old words until the new ones are lettered. Says whether it has changed. */
static bool follow_news(mote_overlay *o)
{
    const mote_news *latest = o->state.news;
    const bool lettered = mote_task_collect(&o->changing.task);
    if (lettered)
        o->has_news = o->changing.task.succeeded && paint_news(o, NULL);
    if (!o->changing.task.running && (latest->serial != o->news.serial || o->news_is_stale) &&
        o->state.now < latest->until) {
        const float room = (float)o->state.width / o->scale - 3 * MARGIN - NEWS_INDENT;
        o->has_news &= o->panels[MOTE_PANEL_NEWS].opacity > 0;
        o->news = *latest;
        o->news_is_stale = false;
        o->news_label = (mote_label){.text = o->news.text,
                                     .size = 13 * o->scale,
                                     .wrap = (int)(MOTE_CLAMP(room, NARROWEST_BAR, WIDEST_NEWS) * o->scale)};
        mote_task_start(&o->changing.task, 1, letter, &o->changing);
    }
    return lettered;
}

bool mote_overlay_advance(mote_overlay *overlay, const mote_overlay_state *state)
{
    /* After a rest, a fade starts from its beginning. */
    const float step = (float)(MOTE_MIN(state->now - overlay->state.now, FADE_SECONDS / 2) / FADE_SECONDS);
    overlay->news_is_stale |= state->width != overlay->state.width;
    overlay->state = *state;
    if (mote_task_collect(&overlay->fixed.task) && !overlay->fixed.task.succeeded)
        fprintf(stderr, "motefx: the window has no text: %s\n", overlay->fixed.task.error.message);
    bool changed = follow_news(overlay);
    const bool ready = !overlay->fixed.task.running;
    const bool wanted[MOTE_PANEL_COUNT] = {
        [MOTE_PANEL_HELP] = ready && state->shows_help,
        [MOTE_PANEL_BAR] = ready && state->shows_bar,
        [MOTE_PANEL_NEWS] = overlay->has_news && state->now < state->news->until,
    };
    for (int i = 0; i < MOTE_PANEL_COUNT; i++) {
        const float before = overlay->panels[i].opacity;
        overlay->panels[i].opacity = MOTE_CLAMP(before + (wanted[i] ? step : -step), 0.0f, 1.0f);
        changed |= overlay->panels[i].opacity != before;
    }
    return changed;
}

const mote_panel *mote_overlay_paint(mote_overlay *overlay, mote_error *error)
{
    mote_panel *panels = overlay->panels, *help = &panels[MOTE_PANEL_HELP];
    if ((panels[MOTE_PANEL_BAR].opacity > 0 && !paint_bar(overlay, error)) ||
        (help->opacity > 0 && !help->pixels && !paint_help(overlay, error)))
        return NULL;
    if (!panels[MOTE_PANEL_NEWS].pixels)
        panels[MOTE_PANEL_NEWS].opacity = 0;
    help->y =
        MOTE_MAX(overlay->state.height - (int)((BAR_HEIGHT + MARGIN) * overlay->scale) - help->height, 0) / 2;
    for (int i = 0; i < MOTE_PANEL_COUNT; i++)
        panels[i].x = (overlay->state.width - panels[i].width) / 2;
    return panels;
}

mote_spot mote_overlay_spot(const mote_overlay *overlay, float x, float y)
{
    const mote_panel *bar = &overlay->panels[MOTE_PANEL_BAR];
    const float s = overlay->scale;
    x -= (float)bar->x;
    y -= (float)bar->y;
    if (x < 0 || y < 0 || x >= (float)bar->width || y >= (float)bar->height)
        return MOTE_SPOT_NONE;
    if (x >= overlay->track_left - 8 * s && x <= overlay->track_right + 8 * s)
        return MOTE_SPOT_TRACK;
    return x < BUTTON * s                       ? MOTE_SPOT_PLAY
           : x > (float)bar->width - BUTTON * s ? MOTE_SPOT_HELP
                                                : MOTE_SPOT_BAR;
}

float mote_overlay_fraction(const mote_overlay *overlay, float x)
{
    const float along = x - (float)overlay->panels[MOTE_PANEL_BAR].x - overlay->track_left;
    return MOTE_CLAMP(along / MOTE_MAX(overlay->track_right - overlay->track_left, 1), 0.0f, 1.0f);
}
