#define _GNU_SOURCE
#include "fixtures.h"

#include "write/ply.h"
#include <fcntl.h>

static bool save(const mote_host *host, void *path, mote_error *error)
{
    mote_file *file = mote_file_open(host, path, error);
    return file && mote_file_write(file, "new", 3, error) && mote_file_commit(file, error);
}

static void names_choose_the_kind_and_the_sequence(void **state)
{
    (void)state;
    static const struct {
        const char *path, *seventh;
        mote_output_kind kind;
    } cases[] = {
        {"-", "-", MOTE_OUTPUT_RAW},
        {"a.b/F%04d.PNG", "a.b/F0007.PNG", MOTE_OUTPUT_PNG},
        {"50%s%n_%d.ply", "50%s%n_7.ply", MOTE_OUTPUT_PLY},
        {"%d/100%.png", "%d/100%.png", MOTE_OUTPUT_PNG},
        {"100%done.Mp4", "100%done.Mp4", MOTE_OUTPUT_MP4},
        {"a.webm", "a.webm", MOTE_OUTPUT_WEBM},
        {"a.mov", "a.mov", MOTE_OUTPUT_MOV},
        {"a.gif", "a.gif", MOTE_OUTPUT_GIF},
        {"a.html", "a.html", MOTE_OUTPUT_HTML},
        {"a.mote", "a.mote", MOTE_OUTPUT_MOTE},
    };
    mote_output output;
    mote_error error;
    char path[32];
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_ok(mote_output_parse(cases[i].path, &output, &error), error);
        assert_int_equal(output.kind, cases[i].kind);
        assert_int_equal(output.sequence, strcmp(cases[i].path, cases[i].seventh) != 0);
        assert_ok(mote_output_frame_path(&output, 7, path, sizeof path, &error), error);
        assert_string_equal(path, cases[i].seventh);
    }
    assert_false(mote_output_frame_path(&output, 7, path, 6, &error));

    static const char *const refused[][2] = {{"a.avi", ".webm"},
                                             {"a.png/b", ".png, .exr, .ply"},
                                             {"", "unknown"},
                                             {"a%04d.mp4", "sequence"},
                                             {"%d_%d.png", "not two"}};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        assert_false(mote_output_parse(refused[i][0], &output, &error));
        assert_int_equal(error.kind, MOTE_ERROR_ARGUMENT);
        assert_mentions(error.message, refused[i][1]);
    }
}

static void the_check_names_the_cause_and_leaves_nothing(void **state)
{
    (void)state;
    mote_error error;
    assert_int_equal(mkdir("folder.png", 0777) | symlink("loop.png", "loop.png"), 0);
    assert_ok(mote_output_check(&(mote_output){"a%d.png", MOTE_OUTPUT_PNG, true}, &error), error);
    static const char *const refused[][2] = {
        {"folder.png", "is a folder"}, {"missing/a.png", "no folder missing/"}, {"loop.png", "loop.png: "}};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        assert_false(mote_output_check(&(mote_output){refused[i][0], MOTE_OUTPUT_PNG, false}, &error));
        assert_mentions(error.message, refused[i][1]);
    }
    assert_int_equal(count_entries("."), 2);
}

static void a_file_is_replaced_only_on_commit_and_keeps_its_mode(void **state)
{
    (void)state;
    mote_host host = mote_host_defaults();
    mote_error error;
    write_text("a", "old");
    assert_int_equal(chmod("a", 0640), 0);
    mote_file *file = mote_file_open(&host, "a", &error);
    assert_ok(file && mote_file_write(file, "half", 4, &error), error);
    assert_file_holds("a", "old");
    mote_file_discard(file);
    assert_file_holds("a", "old");

    test_each_allocation_failing(save, "a");
    assert_file_holds("a", "new");
    struct stat status;
    assert_int_equal(stat("a", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_int_equal(count_entries("."), 1);
}

static void a_file_that_missed_a_write_cannot_be_committed(void **state)
{
    (void)state;
    mote_host host = mote_host_defaults();
    mote_error error;
    write_text("a", "old");
    mote_file *file = mote_file_open(&host, "a", &error);
    assert_ok(file, error);
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){2, before.rlim_max});
    const bool written = mote_file_write(file, "long", 4, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_false(written);
    assert_string_equal(error.message, "cannot write a: File too large");
    assert_false(mote_file_commit(file, &error));
    assert_file_holds("a", "old");
    assert_int_equal(count_entries("."), 1);
}

static void links_and_fifos_stay_what_they_are(void **state)
{
    (void)state;
    mote_host host = mote_host_defaults();
    mote_error error;
    struct stat status;
    assert_int_equal(mkdir("in", 0777), 0);
    assert_int_equal(symlink("real", "in/link") | symlink("in/link", "link") | mkfifo("fifo", 0666), 0);
    for (int exists = 0; exists < 2; exists++) {
        assert_ok(save(&host, "link", &error), error);
        assert_file_holds("in/real", "new");
        assert_true(!lstat("link", &status) && S_ISLNK(status.st_mode));
        write_text("in/real", "old");
    }
    const int reader = open("fifo", O_RDONLY | O_NONBLOCK);
    assert_ok(save(&host, "fifo", &error), error);
    char text[8] = {0};
    assert_int_equal(read(reader, text, sizeof text), 3);
    assert_string_equal(text, "new");
    assert_true(!lstat("fifo", &status) && S_ISFIFO(status.st_mode));
    close(reader);
}

static void ply_rows_are_packed_in_order(void **state)
{
    (void)state;
    enum { COUNT = 9000 };
    static float positions[3 * COUNT];
    static uint32_t colors[COUNT];
    for (uint32_t i = 0; i < 3 * COUNT; i++) {
        positions[i] = (float)i;
        colors[i / 3] = 0xaa030000 | i / 3;
    }
    mote_host host = mote_host_defaults();
    mote_error error;
    mote_file *file = mote_file_open(&host, "a.ply", &error);
    assert_ok(file && mote_ply_write_header(file, COUNT + 1, NULL, &error) &&
                  mote_ply_write_points(file, positions, colors, COUNT, &error) &&
                  mote_ply_write_points(file, positions, NULL, 1, &error) && mote_file_commit(file, &error),
              error);
    static const char header[] =
        "ply\nformat binary_little_endian 1.0\nelement vertex 9001\nproperty float x\n"
        "property float y\nproperty float z\nproperty uchar red\n"
        "property uchar green\nproperty uchar blue\nend_header\n";
    const bytes ply = read_file("a.ply");
    assert_int_equal(ply.size, strlen(header) + 15 * (COUNT + 1));
    assert_memory_equal(ply.data, header, strlen(header));
    const char *row = ply.data + strlen(header);
    for (size_t i = 0; i < COUNT; i++, row += 15) {
        assert_memory_equal(row, positions + 3 * i, 12);
        assert_memory_equal(row + 12, ((uint8_t[]){i & 255, i >> 8, 3}), 3);
    }
    assert_memory_equal(row + 12, "\xff\xff\xff", 3);
    free(ply.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_choose_the_kind_and_the_sequence),
        scratch_test(the_check_names_the_cause_and_leaves_nothing),
        scratch_test(a_file_is_replaced_only_on_commit_and_keeps_its_mode),
        scratch_test(a_file_that_missed_a_write_cannot_be_committed),
        scratch_test(links_and_fifos_stay_what_they_are),
        scratch_test(ply_rows_are_packed_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
