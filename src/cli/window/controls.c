#include "cli/window/controls.h"

#include "cli/progress.h"
#include "cli/window/still.h"
#include "moment/camera.h"
#include "moment/shot.h"
#include <ctype.h>
#include <math.h>

#define LONGEST_CLICK 4.0f /* pixels */
#define DEGREES_A_HEIGHT 200.0f
#define APPROACH_A_NOTCH 0.15f

static mote_controls *controls_of(GLFWwindow *window)
{
    mote_controls *controls = mote_glfw.glfwGetWindowUserPointer(window);
    controls->needs_frame = true;
    return controls;
}

static mote_controls *touch(GLFWwindow *window)
{
    mote_controls *controls = controls_of(window);
    controls->touched_at = mote_seconds();
    return controls;
}

static void scrub(mote_controls *c)
{
    const mote_span span = mote_player_span(c->player);
    mote_player_seek(c->player, span.start + span.duration * mote_overlay_fraction(c->overlay, c->x));
}

static void on_move(GLFWwindow *window, double across, double down)
{
    mote_controls *c = touch(window);
    int width, height;
    mote_glfw.glfwGetWindowSize(window, &width, &height);
    const float picture_height = (float)c->view->height;
    const float x = (float)across * (float)c->view->width / (float)MOTE_MAX(width, 1);
    const float y = (float)down * picture_height / (float)MOTE_MAX(height, 1);
    if (c->orbiting) {
        c->dragged += fabsf(x - c->x) + fabsf(y - c->y);
        const mote_framing framing = mote_framing_at(c->player->scene, c->player->time);
        const float elevation = (float)mote_shot_at(c->player->scene, &framing, 1, c->player->time).elevation;
        c->turn -= DEGREES_A_HEIGHT * (x - c->x) / picture_height;
        c->tilt = MOTE_CLAMP(c->tilt + DEGREES_A_HEIGHT * (y - c->y) / picture_height, -90 - elevation,
                             90 - elevation);
    }
    c->x = x;
    c->y = y;
    c->inside = across >= 0 && across < width && down >= 0 && down < height;
    if (c->scrubbing)
        scrub(c);
}

/* Only a move brings the pointer in, so that a window that opens under it is not dented. */
static void on_cross(GLFWwindow *window, int entered)
{
    if (!entered)
        controls_of(window)->inside = false;
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers)
{
    (void)modifiers;
    mote_controls *c = touch(window);
    if (button != GLFW_MOUSE_BUTTON_LEFT)
        return;
    c->clicked |= c->orbiting && c->dragged < LONGEST_CLICK;
    c->dragged = 0;
    c->orbiting = c->scrubbing = false;
    if (action != GLFW_PRESS)
        return;
    switch (mote_overlay_spot(c->overlay, c->x, c->y)) {
    case MOTE_SPOT_NONE: c->orbiting = true; break;
    case MOTE_SPOT_PLAY: mote_player_toggle(c->player); break;
    case MOTE_SPOT_HELP: c->shows_help = !c->shows_help; break;
    case MOTE_SPOT_BAR: break;
    case MOTE_SPOT_TRACK:
        c->scrubbing = true;
        scrub(c);
        break;
    }
}

static void on_scroll(GLFWwindow *window, double across, double notches)
{
    (void)across;
    mote_controls *c = touch(window);
    c->approach = MOTE_CLAMP(c->approach + APPROACH_A_NOTCH * (float)notches, -4.0f, 6.0f);
}

static void on_key(GLFWwindow *window, int key, int code, int action, int modifiers)
{
    (void)code;
    mote_controls *c = touch(window);
    mote_player *player = c->player;
    c->repeating = action == GLFW_REPEAT;
    if (action != GLFW_RELEASE && (key == GLFW_KEY_LEFT || key == GLFW_KEY_RIGHT)) {
        const bool fine = modifiers & GLFW_MOD_SHIFT;
        player->playing &= !fine;
        mote_player_seek(player,
                         player->time + (key == GLFW_KEY_LEFT ? -1 : 1) / (fine ? player->request->fps : 1));
    }
    if (action != GLFW_PRESS)
        return;
    if (key == GLFW_KEY_HOME)
        mote_player_seek(player, mote_player_span(player).start);
    else if (key == GLFW_KEY_F1 || (key == GLFW_KEY_ESCAPE && c->shows_help))
        c->shows_help = !c->shows_help;
    else if (key == GLFW_KEY_F11 || (key == GLFW_KEY_ESCAPE && mote_glfw.glfwGetWindowMonitor(window)))
        mote_screen_toggle_full(c->screen);
    else if (key == GLFW_KEY_ESCAPE)
        mote_glfw.glfwSetWindowShouldClose(window, true);
}

static void save_still(mote_controls *c)
{
    char name[MOTE_STILL_NAME_SIZE];
    mote_error error;
    if (mote_save_still(c->player->scene, c->view, name, &error))
        mote_player_say(c->player, MOTE_TONE_GOOD, MOTE_GOOD_NEWS_SECONDS, "Saved %s", name);
    else
        mote_player_say(c->player, MOTE_TONE_BAD, MOTE_BAD_NEWS_SECONDS, "%s", error.message);
}

/* Letters go by what the key types, not by its place, which differs between layouts. */
static void on_character(GLFWwindow *window, unsigned character)
{
    mote_controls *c = touch(window);
    switch (c->repeating || character > 127 ? 0 : tolower((int)character)) {
    case ' ': mote_player_toggle(c->player); break;
    case 'c': c->turn = 360 * floorf(c->turn / 360 + 0.5f), c->tilt = c->approach = 0; break;
    case 'f': mote_screen_toggle_full(c->screen); break;
    case 'h':
    case '?': c->shows_help = !c->shows_help; break;
    case 'q': mote_glfw.glfwSetWindowShouldClose(window, true); break;
    case 'r': mote_player_reload(c->player); break;
    case 's': save_still(c); break;
    default: break;
    }
}

static void on_drop(GLFWwindow *window, int count, const char **paths)
{
    mote_controls *c = touch(window);
    c->inside = false;
    mote_player_drop(c->player, paths, count, c->view, c->x, c->y);
}

static void on_uncover(GLFWwindow *window)
{
    controls_of(window);
}

static void on_resize(GLFWwindow *window, int width, int height)
{
    (void)width, (void)height;
    controls_of(window);
}

void mote_controls_attach(mote_controls *controls)
{
    GLFWwindow *window = controls->screen->window;
    mote_glfw.glfwSetWindowUserPointer(window, controls);
    mote_glfw.glfwSetCursorPosCallback(window, on_move);
    mote_glfw.glfwSetCursorEnterCallback(window, on_cross);
    mote_glfw.glfwSetMouseButtonCallback(window, on_button);
    mote_glfw.glfwSetScrollCallback(window, on_scroll);
    mote_glfw.glfwSetKeyCallback(window, on_key);
    mote_glfw.glfwSetCharCallback(window, on_character);
    mote_glfw.glfwSetDropCallback(window, on_drop);
    mote_glfw.glfwSetWindowRefreshCallback(window, on_uncover);
    mote_glfw.glfwSetFramebufferSizeCallback(window, on_resize);
    touch(window);
}
