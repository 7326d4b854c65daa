#include "cli/arguments.h"

#include "base/error.h"
#include "base/words.h"
#include <motefx/view.h>
#include <stdlib.h>
#include <string.h>

#define LAST_FRAME 1e12

const mote_flag mote_flags[MOTE_FLAG_TOTAL] = {
#define MOTE_FLAG_ROW(id, ...) {__VA_ARGS__},
    MOTE_FLAGS(MOTE_FLAG_ROW)};

static bool expected(const char *what, const char *text, mote_error *error)
{
    return mote_fail(error, MOTE_ERROR_ARGUMENT, "expected %s, not \"%.*s\"", what, 80, text);
}

/* Reads a number from low to high, and returns what follows it; NULL if there is none. */
static const char *number_in(const char *text, double low, double high, double *out)
{
    char *end;
    *out = strtod(text, &end);
    return end != text && *out >= low && *out <= high ? end : NULL;
}

static const char *whole_in(const char *text, double low, double high, double *out)
{
    const size_t digits = strspn(text, "0123456789");
    *out = (double)strtoull(text, NULL, 10);
    return digits && *out >= low && *out <= high ? text + digits : NULL;
}

static bool read_fps(const char *text, mote_request *out, mote_error *error)
{
    double divisor = 1;
    const char *rest = number_in(text, 0, 1e9, &out->fps);
    rest = rest && *rest == '/' ? number_in(rest + 1, 1, 1e9, &divisor) : rest;
    out->fps /= divisor;
    return (rest && !*rest && out->fps >= 0.01 && out->fps <= 1000) ||
           expected("a rate from 0.01 to 1000, such as 24 or 30000/1001", text, error);
}

static bool read_frames(const char *text, mote_request *out, mote_error *error)
{
    double first = 0, end = 0;
    const char *rest = *text == ':' ? text : whole_in(text, 0, LAST_FRAME, &first);
    rest = !rest || *rest != ':' ? NULL : rest[1] ? whole_in(rest + 1, first + 1, LAST_FRAME, &end) : "";
    if (!rest || *rest)
        return expected("two frame numbers as A:B, with B after A", text, error);
    out->first_frame = (uint64_t)first;
    out->end_frame = (uint64_t)end;
    return true;
}

static bool read_resolution(const char *text, mote_request *out, mote_error *error)
{
    double width, height;
    const char *rest = whole_in(text, 1, MOTE_LARGEST_SIDE, &width);
    rest = rest && (*rest == 'x' || *rest == 'X') ? whole_in(rest + 1, 1, MOTE_LARGEST_SIDE, &height) : NULL;
    if (!rest || *rest)
        return expected("a size such as 1920x1080, from 1 to 16384 each way", text, error);
    out->width = (uint32_t)width;
    out->height = (uint32_t)height;
    return true;
}

static bool read_size(const char *text, mote_request *out, mote_error *error)
{
    static const double units[] = {1, 1, 1e3, 1e3, 1e6, 1e6, 1e9, 1e9, 1 << 10, 1 << 20, 1 << 30};
    double number;
    const char *rest = number_in(text, 0, 1e15, &number);
    rest = rest ? rest + strspn(rest, " ") : "?";
    const int unit = *rest ? 1 + mote_word_index("b|k|kb|m|mb|g|gb|kib|mib|gib|", rest, strlen(rest)) : 0;
    if ((*rest && !unit) || number * units[unit] < 1000 || number * units[unit] > 1e15)
        return expected("a size from 1kB, such as 4MB or 800kB", text, error);
    out->max_size = (uint64_t)(number * units[unit] + 0.5);
    return true;
}

/* Names between commas, as a bit for each. */
static bool read_list(const char *names, const char *text, unsigned *out, mote_error *error)
{
    char choices[120], word[40];
    mote_format(choices, sizeof choices, "all|%s", names);
    *out = 0;
    do {
        int index;
        mote_format(word, sizeof word, "%.*s", (int)strcspn(text, ","), text);
        if (!mote_parse_choice(choices, word, &index, error))
            return false;
        *out |= index ? 1U << (index - 1) : ~0U;
        text += strcspn(text, ",");
    } while (*text++);
    return true;
}

static bool read_assignment(mote_arena *arena, const char *text, mote_request *out, mote_error *error)
{
    const char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return expected("KEY=VALUE", text, error);
    const char *path = mote_arena_text(arena, text, (size_t)(equals - text), error);
    out->assignments[out->assignment_count++] = (mote_assignment){path, equals + 1};
    return path;
}

static bool read_value(mote_arena *arena, mote_flag_id id, const char *text, mote_request *out,
                       mote_error *error)
{
    double number;
    const char *rest;
    int choice = 0;
    bool good;
    switch (id) {
    case MOTE_FLAG_OUTPUT: return mote_output_parse(text, &out->output, error);
    case MOTE_FLAG_FPS: return read_fps(text, out, error);
    case MOTE_FLAG_FRAMES: return read_frames(text, out, error);
    case MOTE_FLAG_RESOLUTION: return read_resolution(text, out, error);
    case MOTE_FLAG_SET: return read_assignment(arena, text, out, error);
    case MOTE_FLAG_MAX_SIZE: return read_size(text, out, error);
    case MOTE_FLAG_COLUMNS: return read_list(MOTE_COLUMN_NAMES, text, &out->columns, error);
    case MOTE_FLAG_PASSES: return read_list(MOTE_PASS_NAMES, text, &out->passes, error);
    case MOTE_FLAG_BITS:
        out->has_16_bits = strcmp(text, "16") == 0;
        return out->has_16_bits || strcmp(text, "8") == 0 || expected("8 or 16", text, error);
    case MOTE_FLAG_QUALITY:
        good = mote_parse_choice(MOTE_QUALITY_NAMES, text, &choice, error);
        out->quality = (mote_quality)choice;
        return good;
    case MOTE_FLAG_SPACE:
        good = mote_parse_choice(MOTE_SPACE_NAMES, text, &choice, error);
        out->in_world = choice;
        return good;
    case MOTE_FLAG_AT:
        rest = number_in(text, -1e9, 1e9, &out->at);
        return (rest && !*rest) || expected("a number of seconds", text, error);
    case MOTE_FLAG_THREADS:
        rest = whole_in(text, 1, 1024, &number);
        out->threads = rest ? (uint32_t)number : 0;
        return (rest && !*rest) || expected("a whole number from 1 to 1024", text, error);
    case MOTE_FLAG_RENDERER:
        good = mote_parse_choice(MOTE_RENDERER_NAMES, text, &choice, error);
        out->renderer = (mote_renderer_choice)choice;
        return good;
    case MOTE_FLAG_ISA:
        good = mote_parse_choice(MOTE_ISA_NAMES, text, &choice, error);
        out->isa = (mote_isa)choice;
        return good;
    default:
        out->assignments[out->assignment_count++] = (mote_assignment){mote_flags[id].option, text};
        return true;
    }
}

/* Finds the flag, and any value joined to it: --name=VALUE or -nVALUE. */
static bool find_flag(const char *argument, mote_flag_id *id, const char **value, mote_error *error)
{
    const bool is_long = argument[1] == '-';
    const size_t length = strcspn(argument + 2, "=");
    mote_suggestion suggestion = {.wrong = argument + 1 + is_long};
    for (*id = 0; *id < MOTE_FLAG_TOTAL; ++*id) {
        const mote_flag *flag = &mote_flags[*id];
        if (is_long ? strlen(flag->name) == length && !strncmp(flag->name, argument + 2, length)
                    : flag->letter == argument[1]) {
            const char *rest = argument + 2 + (is_long ? length : 0);
            *value = *rest ? rest + (*rest == '=') : NULL;
            return true;
        }
        mote_suggest(&suggestion, flag->name, strlen(flag->name));
    }
    return mote_fail(error, MOTE_ERROR_ARGUMENT,
                     "unknown flag %.*s; did you mean --%s? (motefx --help lists them)", 80, argument,
                     suggestion.nearest);
}

/* A flag that the output has no use for is a mistake, not something to ignore. */
static bool check_output_flags(const mote_request *request, mote_error *error)
{
    const mote_output *output = &request->output;
    const bool is_video = mote_output_is_video(output->kind);
    const bool is_points = output->kind == MOTE_OUTPUT_PLY && request->command &&
                           strcmp(request->command, "sample") != 0 && strcmp(request->command, "pair") != 0;
    const struct {
        mote_flag_id flag;
        bool fits;
        const char *need;
    } rules[] = {
        {MOTE_FLAG_QUALITY, is_video, "a video, such as -o shot.mp4"},
        {MOTE_FLAG_MAX_SIZE, is_video, "a video, such as -o shot.mp4"},
        {MOTE_FLAG_BITS, output->kind == MOTE_OUTPUT_PNG && !request->given[MOTE_FLAG_SHEET],
         "frames as PNG, such as -o frame%04d.png"},
        {MOTE_FLAG_PASSES, output->kind == MOTE_OUTPUT_EXR, "OpenEXR, such as -o frame%04d.exr"},
        {MOTE_FLAG_RENDERER,
         request->renderer <= MOTE_RENDERER_CPU || (output->kind != MOTE_OUTPUT_EXR && !request->has_16_bits),
         "to be cpu or auto for more than 8 bits"},
        {MOTE_FLAG_SPACE, is_points, "a scene's points, such as -o frame%04d.ply"},
        {MOTE_FLAG_COLUMNS, is_points, "a scene's points, such as -o frame%04d.ply"},
        {MOTE_FLAG_SHEET,
         output->kind == MOTE_OUTPUT_PNG && !output->sequence && !request->given[MOTE_FLAG_AT],
         "one picture, such as -o sheet.png, and no --at"}};
    for (size_t i = 0; i < MOTE_COUNT_OF(rules); i++)
        if (request->given[rules[i].flag] && !rules[i].fits)
            return mote_fail(error, MOTE_ERROR_ARGUMENT, "--%s needs %s", mote_flags[rules[i].flag].name,
                             rules[i].need);
    return true;
}

bool mote_parse_arguments(mote_arena *arena, int count, char **arguments, mote_request *out,
                          mote_error *error)
{
    *out = (mote_request){.fps = 60, .width = 1920, .height = 1080, .isa = MOTE_ISA_AVX512};
    out->operands = mote_arena_alloc(arena, (size_t)count, sizeof(const char *), error);
    out->assignments =
        out->operands ? mote_arena_alloc(arena, (size_t)count, sizeof *out->assignments, error) : NULL;
    bool flags_ended = false;
    for (int i = 1; out->assignments && i < count; i++) {
        const char *argument = arguments[i], *value;
        mote_flag_id id;
        if (!flags_ended && strcmp(argument, "--") == 0) {
            flags_ended = true;
        } else if (flags_ended || argument[0] != '-' || !argument[1]) {
            *(out->command ? &out->operands[out->operand_count++] : &out->command) = argument;
        } else if (!find_flag(argument, &id, &value, error)) {
            return false;
        } else {
            const mote_flag *flag = &mote_flags[id];
            value = flag->value && !value ? arguments[++i] : value;
            out->given[id] = true;
            if (!value != !flag->value)
                return mote_fail(error, MOTE_ERROR_ARGUMENT, "--%s %s%s", flag->name,
                                 value ? "takes no value" : "needs a value: ", value ? "" : flag->value);
            if (value && !read_value(arena, id, value, out, error))
                return mote_fail_in(error, "--%s", flag->name);
        }
    }
    if (out->given[MOTE_FLAG_AT] && out->given[MOTE_FLAG_FRAMES])
        return mote_fail(error, MOTE_ERROR_ARGUMENT, "give --at or --frames, not both");
    return out->assignments && check_output_flags(out, error);
}
