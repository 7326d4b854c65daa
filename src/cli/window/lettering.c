#include "cli/window/lettering.h"

#include "base/error.h"
#include "native/load/child.h"
#include <string.h>

static bool take_label(mote_arena *arena, mote_bytes *drawn, mote_label *label, mote_error *error)
{
    int size[2] = {0, 0};
    if (drawn->size >= sizeof size)
        memcpy(size, drawn->data, sizeof size);
    const size_t area = (size_t)size[0] * (size_t)size[1];
    if (drawn->size < sizeof size || drawn->size - sizeof size < area)
        return mote_fail(error, MOTE_ERROR_FORMAT, "Pango drew no text");
    label->coverage =
        (const uint8_t *)mote_arena_text(arena, (const char *)drawn->data + sizeof size, area, error);
    if (!label->coverage)
        return false;
    label->width = size[0];
    label->height = size[1];
    *drawn = (mote_bytes){drawn->data + sizeof size + area, drawn->size - sizeof size - area};
    return true;
}

bool mote_letter(mote_arena *arena, mote_label *labels, size_t count, mote_error *error)
{
    mote_helper_label *wanted = mote_arena_zero(arena, count, sizeof *wanted, error);
    if (!wanted)
        return false;
    for (size_t i = 0; i < count; i++) {
        wanted[i] =
            (mote_helper_label){.size = labels[i].size, .wrap = labels[i].wrap, .bold = labels[i].bold};
        mote_format(wanted[i].text, sizeof wanted[i].text, "%s", labels[i].text);
    }
    mote_child_desc child = mote_child_defaults(
        "Pango's lettering", (mote_bytes){(const uint8_t *)wanted, count * sizeof *wanted});
    child.seconds = 120; /* the first use of a machine's fonts may have to index them all */
    mote_files files = {.arena = arena};
    mote_bytes drawn;
    bool done = mote_run_child(&files, &child, &drawn, error);
    for (size_t i = 0; done && i < count; i++)
        done = take_label(arena, &drawn, &labels[i], error);
    mote_files_close(&files);
    return done;
}
