/* Frames against their stored hashes, so that a mistake which every renderer shares is seen.
 * Each line of the list is a hash, a time and options. After a change that is meant, look at the pictures,
 * and run ./dev hashes. To add a frame, add a line with any hash and do the same. */
#include "support/scenes.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIST "tests/library/stored-frames.txt"

enum { WIDTH = 320, HEIGHT = 180, MOST_FRAMES = 64 };

typedef struct frame {
    char hash[17], time[16], options[512];
} frame;

static frame frames[MOST_FRAMES];
static size_t frame_count;

static int read_list(void **state)
{
    (void)state;
    FILE *file = fopen(LIST, "rb");
    for (frame *f = frames; file && f < frames + MOST_FRAMES &&
                            fscanf(file, "%16s %15s %511[^\r\n]", f->hash, f->time, f->options) == 3;
         f++)
        frame_count++;
    return !file || fclose(file) || !frame_count;
}

static void hash_frame(const frame *f, char out[17])
{
    mote_scene *scene = test_scene("%s", f->options);
    const test_picture picture =
        test_draw(NULL, scene, (mote_view){.time = strtod(f->time, NULL), .width = WIDTH, .height = HEIGHT});
    uint64_t hash = 0xcbf29ce484222325;
    size_t marked = 0;
    for (size_t i = 0; i < 4 * WIDTH * HEIGHT; i++) {
        hash = (hash ^ picture.rgba[i]) * 0x100000001b3;
        marked += picture.rgba[i] != picture.rgba[i % 4];
    }
    assert_true(marked > 1000);
    snprintf(out, 17, "%08x%08x", (unsigned)(hash >> 32), (unsigned)hash);
    free(picture.rgba);
    mote_scene_destroy(scene);
}

static void frames_are_as_stored(void **state)
{
    (void)state;
    size_t changed = 0;
    for (const frame *f = frames; f < frames + frame_count; f++) {
        char hash[17];
        hash_frame(f, hash);
        const bool differs = strcmp(hash, f->hash) != 0;
        changed += differs;
        if (differs)
            print_error("changed: %s at %s s\n", f->options, f->time);
    }
    assert_int_equal(changed, 0);
}

static void remake(void **state)
{
    (void)state;
    for (frame *f = frames; f < frames + frame_count; f++)
        hash_frame(f, f->hash);
    FILE *file = fopen(LIST, "wb");
    assert_non_null(file);
    for (const frame *f = frames; f < frames + frame_count; f++)
        fprintf(file, "%s %s %s\n", f->hash, f->time, f->options);
    assert_int_equal(fclose(file), 0);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest checking[] = {cmocka_unit_test(frames_are_as_stored)},
                            remaking[] = {cmocka_unit_test(remake)};
    if (count == 2 && strcmp(arguments[1], "remake") == 0)
        return cmocka_run_group_tests(remaking, read_list, NULL);
    return cmocka_run_group_tests(checking, read_list, NULL);
}
