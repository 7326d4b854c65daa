#include "sample/builtin.h"

#include "base/error.h"
#include "sample/builtin_parts.h"

enum { FIGURE, FIRST_SURFACE, GALAXY = FIRST_SURFACE + MOTE_CUBE + 1 };

static const char names[][8] = {"figure", "sphere", "torus", "knot", "cube", "galaxy"};

const char *mote_builtin_name(size_t index)
{
    return index < MOTE_COUNT_OF(names) ? names[index] : NULL;
}

static bool is_named(const char *text, const char *name)
{
    for (; *name; text++, name++)
        if ((*text | ('a' - 'A')) != *name)
            return false;
    return !*text;
}

bool mote_builtin_can_move(const char *name)
{
    return is_named(name, names[FIGURE]);
}

bool mote_builtin_make(const char *name, size_t count, mote_shape *out, mote_error *error)
{
    char list[sizeof names + 2 * MOTE_COUNT_OF(names)];
    size_t length = 0;
    for (size_t i = 0; i < MOTE_COUNT_OF(names); i++) {
        if (is_named(name, names[i]))
            return i == FIGURE   ? mote_builtin_figure(out, error)
                   : i == GALAXY ? mote_builtin_galaxy(count, out, error)
                                 : mote_builtin_surface((mote_surface)(i - FIRST_SURFACE), out, error);
        length += mote_format(list + length, sizeof list - length, i ? ", %s" : "%s", names[i]);
    }
    return mote_fail(error, MOTE_ERROR_ARGUMENT, "no built-in shape is called \"%.*s\"; there are %s", 100,
                     name, list);
}
