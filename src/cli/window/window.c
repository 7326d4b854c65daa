/* The window's loop: take in events, move the clock and the camera, and draw if anything has changed. */
#include "cli/window/window.h"

#include "base/error.h"
#include "base/maths.h"
#include "cli/progress.h"
#include "cli/window/controls.h"
#include "cli/window/speaker.h"
#include <math.h>
#include <string.h>

#define BAR_SECONDS 2.5     /* for which the bar outstays the last touch */
#define POINTER_SECONDS 1.6 /* for which particles may still move after it */
#define CAMERA_SECONDS 0.06
#define RESTING_SECONDS 0.05 /* between looks at files and tasks while nothing moves */
#define METER_SECONDS 0.5
/* After a stall, the scene carries on from where it was. */
#define LONGEST_STEP 0.25

typedef struct meter {
    double rate, seconds;
    unsigned frames;
} meter;

typedef struct session {
    mote_screen screen;
    mote_player player;
    mote_overlay *overlay;
    mote_speaker *speaker;
    mote_controls controls;
    mote_view view;
    mote_pointer pointer;
    meter meter;
    double now, interval, next_frame;
    bool drew, springing;
    char title[256];
} session;

static void count_frame(meter *m, double seconds)
{
    m->frames++;
    m->seconds += seconds;
    if (m->seconds >= METER_SECONDS)
        *m = (meter){.rate = m->frames / m->seconds};
}

/* Says whether the value has moved. */
static bool ease(float *value, float goal, double seconds)
{
    const float before = *value, left = (before - goal) * (float)exp(-seconds / CAMERA_SECONDS);
    *value = fabsf(left) < 1e-3f ? goal : goal + left;
    return *value != before;
}

static void measure_view(session *s)
{
    int width, height;
    mote_glfw.glfwGetFramebufferSize(s->screen.window, &width, &height);
    s->view.width = (uint32_t)MOTE_CLAMP(width, 1, MOTE_LARGEST_SIDE);
    s->view.height = (uint32_t)MOTE_CLAMP(height, 1, MOTE_LARGEST_SIDE);
}

static bool move_view(session *s, double seconds, bool over_bar)
{
    mote_controls *c = &s->controls;
    mote_view *view = &s->view;
    if (c->clicked)
        mote_pointer_click(&s->pointer, c->x / (float)view->width, c->y / (float)view->height, s->now);
    c->clicked = false;
    const bool pushing = c->inside && !c->orbiting && !c->scrubbing && !over_bar;
    bool moved = view->time != s->player.time;
    view->time = s->player.time;
    moved |= ease(&view->turn, c->turn, seconds);
    moved |= ease(&view->tilt, c->tilt, seconds);
    moved |= ease(&view->approach, c->approach, seconds);
    const bool pushed = mote_pointer_update(&s->pointer, pushing, c->x / (float)view->width,
                                            c->y / (float)view->height, s->now);
    /* One more frame shows the particles at rest. */
    const bool was_springing = s->springing;
    s->springing = pushed && (!pushing || s->now - c->touched_at < POINTER_SECONDS);
    return moved || was_springing || s->springing;
}

static bool move_overlay(session *s, bool over_bar)
{
    const mote_controls *c = &s->controls;
    const mote_span span = mote_player_span(&s->player);
    const mote_overlay_state state = {
        .width = (int)s->view.width,
        .height = (int)s->view.height,
        .now = s->now,
        .shows_bar = over_bar || c->scrubbing || c->shows_help || s->now - c->touched_at < BAR_SECONDS,
        .shows_help = c->shows_help,
        .playing = s->player.playing && !mote_player_has_ended(&s->player),
        .position = MOTE_MIN(s->player.time - span.start, span.duration),
        .length = span.duration,
        .rate = s->meter.rate,
        .news = &s->player.news,
    };
    return mote_overlay_advance(s->overlay, &state);
}

static void name_window(session *s)
{
    char title[sizeof s->title];
    mote_format(title, sizeof title, "%.*s - motefx (%s)", 160, mote_player_name(&s->player),
                s->screen.renderer_name);
    if (strcmp(title, s->title) != 0)
        mote_glfw.glfwSetWindowTitle(s->screen.window, memcpy(s->title, title, sizeof title));
}

/* Says whether there is anything new to draw. */
static bool advance(session *s)
{
    mote_controls *c = &s->controls;
    const double now = mote_seconds(), seconds = now - s->now;
    const bool over_bar = c->inside && mote_overlay_spot(s->overlay, c->x, c->y) != MOTE_SPOT_NONE;
    const double usual = s->meter.rate > 0 ? 2 / s->meter.rate : 0;
    s->now = now;
    if (s->drew)
        count_frame(&s->meter, seconds);
    /* Before the clock moves, so that a morph starts from the frame that is on the screen. */
    bool changed = mote_player_update(&s->player, now);
    if (s->player.playing && !c->scrubbing)
        mote_player_seek(&s->player, s->player.time + MOTE_MIN(seconds, MOTE_MAX(LONGEST_STEP, usual)));
    mote_speaker_follow(s->speaker, &s->player, s->player.playing && !c->scrubbing);
    name_window(s);
    measure_view(s);
    changed |= move_view(s, seconds, over_bar) || c->needs_frame;
    changed |= move_overlay(s, over_bar);
    c->needs_frame = false;
    return changed;
}

static bool is_open(const session *s)
{
    return !mote_glfw.glfwWindowShouldClose(s->screen.window) && !mote_interrupted_status();
}

static void wait_for_events(session *s)
{
    if (!s->drew) {
        mote_glfw.glfwWaitEventsTimeout(RESTING_SECONDS);
        return;
    }
    s->next_frame = MOTE_MAX(s->next_frame, s->now - s->interval) + s->interval;
    mote_glfw.glfwPollEvents();
    for (double left; is_open(s) && (left = s->next_frame - mote_seconds()) > 0;)
        mote_glfw.glfwWaitEventsTimeout(MOTE_MIN(left, RESTING_SECONDS));
}

static bool play(session *s, const mote_request *request, mote_error *error)
{
    s->view = (mote_view){.pointer = &s->pointer};
    s->controls =
        (mote_controls){.screen = &s->screen, .player = &s->player, .overlay = s->overlay, .view = &s->view};
    mote_controls_attach(&s->controls);
    name_window(s);
    measure_view(s);
    mote_glfw.glfwShowWindow(s->screen.window);
    mote_guard_output();
    s->interval = 1 / (request->given[MOTE_FLAG_FPS] ? request->fps : mote_screen_rate(&s->screen));
    for (s->now = s->next_frame = mote_seconds(); is_open(s); wait_for_events(s)) {
        s->drew = advance(s) && !mote_glfw.glfwGetWindowAttrib(s->screen.window, GLFW_ICONIFIED);
        if (!s->drew)
            continue;
        const mote_panel *panels = mote_overlay_paint(s->overlay, error);
        if (!panels || !mote_screen_draw(&s->screen, s->player.scene, &s->view, panels, error))
            return false;
    }
    return mote_progress(s->player.host, "playing", 1, error);
}

static float scale_of(GLFWwindow *window)
{
    float across = 1, down = 1;
    mote_glfw.glfwGetWindowContentScale(window, &across, &down);
    return down > 1 ? MOTE_MIN(down, 4) : 1;
}

bool mote_run_window(const mote_script *script, const mote_request *request, mote_error *error)
{
    if (!mote_glfw_start(error))
        return false;
    const mote_host host = mote_task_host(&script->host);
    session s = {0};
    const bool done = mote_screen_open(&host, request, &s.screen, error) &&
                      (s.overlay = mote_overlay_create(&host, scale_of(s.screen.window), error)) &&
                      mote_player_open(&host, script, request, s.screen.graphics_memory, &s.player, error) &&
                      (s.speaker = mote_speaker_create(&host, error)) && play(&s, request, error);
    mote_speaker_destroy(s.speaker);
    mote_screen_close(&s.screen);
    mote_player_close(&s.player);
    mote_overlay_destroy(s.overlay);
    mote_glfw.glfwTerminate();
    return done;
}
