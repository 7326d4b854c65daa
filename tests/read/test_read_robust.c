/* Every file in tests/fuzz/cases: as it is, cut short, saved differently, and with memory failing. */
#define _GNU_SOURCE
#include "fixtures.h"
#include "fuzz/fuzzing.h"
#include <ctype.h>
#include <glob.h>

static void each_case(const char *pattern, void (*check)(const char *name, mote_bytes file))
{
    glob_t found;
    assert_int_equal(glob(sample_file(pattern), GLOB_BRACE, NULL, &found), 0);
    fixture.desc.skip_color = true;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        mote_arena arena = {.host = &fixture.host};
        mote_bytes file;
        assert_ok(mote_load_file(&arena, found.gl_pathv[i], &file.data, &file.size, &fixture.error),
                  fixture.error);
        check(strrchr(found.gl_pathv[i], '/') + 1, file);
        mote_arena_free(&arena);
    }
    globfree(&found);
}

static void read_with_each_option(const char *name, mote_bytes file)
{
    mote_read_format *format = mote_find_format(name, file);
    assert_non_null(format);
    const size_t options[] = {file.size, 0, 1, 2, 3, 5, 7};
    for (size_t i = 0; i < MOTE_COUNT_OF(options); i++)
        fuzz_reader_with(format, file, options[i]);
}

static void fuzzing_cases_stay_harmless(void **state)
{
    (void)state;
    each_case("{gltf,obj,ply,stl,pcd,table,3mf,dxf,las,spz}/{,found/}*.*", read_with_each_option);
}

/* A cut inside the last number of a text file cannot be seen. */
static void refuse_each_beginning(const char *name, mote_bytes file)
{
    const bool text = !memchr(file.data, 0, file.size);
    for (size_t size = 0; size + (text ? 8 : 0) < file.size; size += 1 + file.size / 400)
        if (try_load(put_bytes(name, file.data, size)) ||
            strncmp(fixture.error.message, name, strlen(name)) != 0)
            fail_msg("%s cut to %zu bytes was not refused by name", name, size);
}

static void cut_off_files_are_refused(void **state)
{
    (void)state;
    each_case("{gltf,ply,stl,pcd,las,dxf}/*.*", refuse_each_beginning);
}

enum { CRLF, CR, BOM, TABS, BLANK_LINES, NO_LAST_NEWLINE, UTF16, WAYS };

static void save_as(const char *name, mote_bytes file, int way)
{
    FILE *out = fopen(name, "wb");
    fputs(way == BOM ? "\xef\xbb\xbf" : way == UTF16 ? "\xff\xfe" : "", out);
    for (size_t i = 0; i < file.size - (way == NO_LAST_NEWLINE && file.data[file.size - 1] == '\n'); i++) {
        const char c = (char)file.data[i];
        if (c == '\n' && (way == CRLF || way == CR || (way == BLANK_LINES && file.data[i - 1] != '\\')))
            fputs(way == CRLF ? "\r\n" : way == CR ? "\r" : " \n\n", out);
        else
            fputc(c == ' ' && way == TABS ? '\t' : c, out);
        if (way == UTF16)
            fputc(0, out);
    }
    fclose(out);
}

static void load_each_way(const char *name, mote_bytes file)
{
    if (memchr(file.data, 0, file.size))
        return;
    mote_shape clean = {.arena.host = &fixture.host};
    assert_ok(mote_load_shape(put_bytes(name, file.data, file.size), &fixture.desc, &clean, &fixture.error),
              fixture.error);
    char odd_name[64];
    snprintf(odd_name, sizeof odd_name, "我的 model 1.0%s", strchr(name, '.'));
    for (char *c = strrchr(odd_name, '.'); *c; c++)
        *c = (char)toupper(*c);
    for (int way = 0; way < WAYS; way++) {
        save_as(odd_name, file, way);
        const mote_mesh *mesh = load(odd_name);
        assert_int_equal(mesh->vertex_count, clean.mesh.vertex_count);
        assert_int_equal(mesh->triangle_count, clean.mesh.triangle_count);
        assert_int_equal(memcmp(mesh->positions, clean.mesh.positions, 12 * mesh->vertex_count), 0);
        assert_int_equal(!mesh->colors, !clean.mesh.colors);
        assert_true(!mesh->colors || !clean.mesh.colors ||
                    memcmp(mesh->colors, clean.mesh.colors, 4 * mesh->vertex_count) == 0);
    }
    mote_arena_free(&clean.arena);
}

static void text_gives_the_same_shape_however_it_was_saved(void **state)
{
    (void)state;
    each_case("{gltf,obj,ply,stl,pcd,table}/*.*", load_each_way);
}

static bool load_and_free(const mote_host *host, void *name, mote_error *error)
{
    mote_shape shape = {.arena.host = host};
    const bool done =
        mote_load_shape(name, &(mote_read_desc){.pose_time = 0.5, .depth = 0.1f}, &shape, error);
    mote_arena_free(&shape.arena);
    return done;
}

static void fail_each_allocation(const char *name, mote_bytes file)
{
    put_bytes("self", file.data, file.size);
    test_each_allocation_failing(load_and_free, (void *)put_bytes(name, file.data, file.size));
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    put_quarters("a b.png");
    put_quarters("c");
    test_each_allocation_failing(load_and_free, (void *)put_quarters("t.png"));
    each_case("{gltf,obj,ply,stl,pcd,table,dxf,las}/*.*", fail_each_allocation);
    /* Large enough for each array to be a block of its own. */
    FILE *out = fopen("large.obj", "w");
    fputs("mtllib m\nusemtl m\n", out);
    for (int i = 1; i < 5000; i++)
        fprintf(out, "v %d %d 0 1 0 0\nvt 0 0\nvn 0 0 1\nf -1/-1/-1 1/-1/1 2/1/-1 3/1/1\n", i % 7, i % 11);
    fclose(out);
    put("m", "newmtl m\nmap_Kd c\n");
    test_each_allocation_failing(load_and_free, "large.obj");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(fuzzing_cases_stay_harmless),
        FOLDER_TEST(cut_off_files_are_refused),
        FOLDER_TEST(text_gives_the_same_shape_however_it_was_saved),
        FOLDER_TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
