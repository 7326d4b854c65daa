#define _GNU_SOURCE
#include "fixtures.h"

#include "base/format.h"
#include "base/maths.h"
#include "write/ffmpeg.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>

enum { WIDTH = 65, HEIGHT = 97, SIZE = 4 * WIDTH * HEIGHT };

static uint8_t picture[2 * SIZE];
static char real_path[8192];

static bytes output_of(const char *format, const char *first, const char *second)
{
    char command[512];
    mote_format(command, sizeof command, format, first, second);
    FILE *stream = popen(command, "r");
    const bytes all = read_stream(stream);
    assert_int_equal(pclose(stream), 0);
    return all;
}

static bytes probe(const char *path)
{
    return output_of("ffprobe -v error -count_frames -show_streams -show_format 'file:%s'%s", path, "");
}

static bytes decode(const char *path)
{
    return output_of("ffmpeg -nostdin -v error %s -i 'file:%s' -sws_flags accurate_rnd+full_chroma_int "
                     "-vsync passthrough -f rawvideo -pix_fmt rgba -",
                     strstr(path, ".webm") ? "-c:v libvpx-vp9" : "", path);
}

static double field(const bytes *report, const char *name)
{
    assert_mentions(report->data, name);
    return strtod(strstr(report->data, name) + strlen(name), NULL);
}

static void assert_no_child(void)
{
    assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}

static const uint8_t patches[4][4] = {
    {255, 0, 0, 255}, {20, 220, 60, 160}, {40, 90, 250, 255}, {200, 200, 200, 0}};

/* Two frames of four patches, which move on by one. */
static void paint_patches(void)
{
    for (int i = 0; i < 2 * WIDTH * HEIGHT; i++) {
        const int patch = (i % WIDTH >= 32) + 2 * (i / WIDTH % HEIGHT >= 48) + i / (WIDTH * HEIGHT);
        memcpy(picture + 4 * i, patches[patch % 4], 4);
    }
}

static void paint_noise(void)
{
    for (uint32_t i = 0; i < SIZE; i++)
        picture[i] = (uint8_t)mote_hash(i);
}

static void assert_shows_patch(const uint8_t *pixel, const uint8_t *patch, const mote_frames_desc *desc)
{
    const bool flattened = desc->output.kind == MOTE_OUTPUT_MP4;
    int alpha = desc->transparent && !flattened ? patch[3] : 255;
    if (desc->output.kind == MOTE_OUTPUT_GIF)
        alpha = alpha < 128 ? 0 : 255;
    assert_between(pixel[3], alpha - 2, alpha + 2);
    for (int k = 0; alpha && k < 3; k++) {
        const int expected = flattened && desc->transparent ? patch[k] * patch[3] / 255 : patch[k];
        assert_between(pixel[k], expected - 4, expected + 4);
    }
}

static void every_format_keeps_size_colour_and_alpha(void **state)
{
    (void)state;
    static const char *const names[] = {"-x.mp4", "a:b 100%.webm", "$(c).mov", "d;e.gif"};
    const mote_host host = mote_host_defaults();
    paint_patches();
    for (int i = 0; i < 8; i++) {
        const char *name = names[i / 2];
        const mote_frames_desc desc = describe(name, WIDTH, HEIGHT, i % 2);
        mote_error error;
        assert_ok(write_frames(&host, &desc, picture, SIZE, 2, &error), error);
        const int padding = desc.output.kind == MOTE_OUTPUT_MP4, width = WIDTH + padding,
                  height = HEIGHT + padding;
        const bytes report = probe(name), back = decode(name);
        assert_int_equal(field(&report, "\nwidth="), width);
        assert_int_equal(back.size, 2 * 4 * width * height);
        if (desc.output.kind != MOTE_OUTPUT_GIF)
            assert_mentions(report.data, "color_range=tv\ncolor_space=bt709\ncolor_transfer=iec61966-2-1\n"
                                         "color_primaries=bt709");
        if (desc.output.kind == MOTE_OUTPUT_MP4)
            assert_mentions(report.data, "pix_fmt=yuv420p\n");
        if (desc.output.kind == MOTE_OUTPUT_MOV)
            assert_mentions(report.data, "profile=4444\n");
        for (int frame = 0; frame < 2; frame++)
            for (int corner = 0; corner < 4; corner++) {
                const int x = corner % 2 * (width - 1), y = frame * height + corner / 2 * (height - 1);
                assert_shows_patch((uint8_t *)back.data + 4 * (y * width + x), patches[(corner + frame) % 4],
                                   &desc);
            }
        free(report.data);
        free(back.data);
    }
    assert_int_equal(count_entries("."), 4);
    assert_no_child();
}

static void a_second_lasts_a_second_at_any_rate(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        double fps;
        int frames;
    } cases[] = {
        {"a.gif", 24, 24}, {"a.gif", 60, 30}, {"a.gif", 144, 48}, {"a.mp4", 59.94, 60}, {"a.webm", 60, 60}};
    const mote_host host = mote_host_defaults();
    paint_patches();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        mote_frames_desc desc = describe(cases[i].name, 16, 16, false);
        desc.fps = cases[i].fps;
        mote_error error;
        assert_ok(write_frames(&host, &desc, picture, 4, (uint64_t)(desc.fps + 0.5), &error), error);
        const bytes report = probe(cases[i].name);
        assert_int_equal(field(&report, "nb_read_frames="), cases[i].frames);
        assert_between(field(&(bytes){.data = strstr(report.data, "[FORMAT]")}, "duration="), 0.985, 1.015);
        free(report.data);
    }
    const bytes gif = read_file("a.gif");
    assert_non_null(memmem(gif.data, gif.size, "NETSCAPE2.0\3\1\0\0", 15)); /* loops for ever */
    free(gif.data);
}

/* The first three frames have the same indices into different palettes. */
static void a_gif_frame_owes_nothing_to_the_one_before(void **state)
{
    (void)state;
    enum { PIXELS = 16 * 16, FRAMES = 6 };
    static const int order[FRAMES] = {1, 2, 1, 3, 3, 2};
    const mote_host host = mote_host_defaults();
    for (int i = 0; i < FRAMES * PIXELS; i++)
        memcpy(picture + 4 * i, patches[i % PIXELS < 128 ? order[i / PIXELS] : 3], 4);
    for (int transparent = 0; transparent < 2; transparent++) {
        const mote_frames_desc desc = describe("a.gif", 16, 16, transparent);
        mote_error error;
        assert_ok(write_frames(&host, &desc, picture, 4 * PIXELS, FRAMES, &error), error);
        const bytes back = decode("a.gif");
        assert_int_equal(back.size, 4 * PIXELS * FRAMES);
        for (size_t at = 0; at < back.size; at += 4)
            assert_shows_patch((uint8_t *)back.data + at, picture + at, &desc);
        free(back.data);
    }
}

static void every_instruction_set_gives_the_same_video(void **state)
{
    (void)state;
    paint_noise();
    static const char *const names[] = {"a.mp4", "a.mov"};
    for (int i = 0; i < 2; i++) {
        const mote_frames_desc desc = describe(names[i], WIDTH, HEIGHT, true);
        mote_host host = mote_host_defaults();
        mote_error error;
        assert_ok(write_frames(&host, &desc, picture, 0, 1, &error), error);
        const bytes expected = read_file(names[i]);
        mote_pool *pool = mote_pool_create(&host, 3, &error);
        host.jobs = mote_pool_jobs(pool);
        while (host.isa != MOTE_ISA_PORTABLE) {
            host.isa--;
            assert_ok(write_frames(&host, &desc, picture, 0, 1, &error), error);
            const bytes file = read_file(names[i]);
            assert_int_equal(file.size, expected.size);
            assert_memory_equal(file.data, expected.data, file.size);
            free(file.data);
        }
        mote_pool_destroy(pool);
        free(expected.data);
    }
}

static void an_mp4_streams_into_a_fifo(void **state)
{
    (void)state;
    const mote_host host = mote_host_defaults();
    const mote_frames_desc desc = describe("fifo.mp4", 16, 16, false);
    assert_int_equal(mkfifo("fifo.mp4", 0666), 0);
    FILE *reader = popen("cat fifo.mp4 > copy.mp4", "r");
    mote_error error;
    assert_ok(write_frames(&host, &desc, picture, 0, 5, &error), error);
    assert_int_equal(pclose(reader), 0);
    const bytes report = probe("copy.mp4");
    assert_int_equal(field(&report, "nb_read_frames="), 5);
    free(report.data);
}

static void running_out_of_room_keeps_the_old_file(void **state)
{
    (void)state;
    static const char *const names[] = {"a.mp4", "a.webm", "a.mov", "a.gif", "a.png"};
    const mote_host host = mote_host_defaults();
    paint_noise();
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN); /* Writes then fail as they do on a full disk, in ffmpeg too. */
    for (int i = 0; i < 5; i++) {
        write_text(names[i], "old");
        const mote_frames_desc desc = describe(names[i], WIDTH, HEIGHT, false);
        mote_error error;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){1500, before.rlim_max});
        const bool written = write_frames(&host, &desc, picture, 0, 1, &error);
        setrlimit(RLIMIT_FSIZE, &before);
        assert_false(written);
        assert_mentions(error.message, names[i]);
        assert_mentions(error.message, "File too large");
        assert_file_holds(names[i], "old");
    }
    assert_int_equal(count_entries("."), 5);
}

/* Makes the only ffmpeg on PATH a script, or nothing. */
static void stand_in_for_ffmpeg(const char *script)
{
    mkdir("bin", 0777);
    setenv("PATH", "bin", 1);
    if (script) {
        write_text("bin/ffmpeg", script);
        assert_int_equal(chmod("bin/ffmpeg", 0755), 0);
    }
}

static int restore_path(void **state)
{
    return setenv("PATH", real_path, 1) | leave_scratch(state);
}

static void assert_nothing_changed(void)
{
    assert_file_holds("a.mp4", "old");
    assert_int_equal(count_entries("."), 2);
    assert_no_child();
}

static void a_failing_ffmpeg_gives_one_line_and_harms_nothing(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {NULL, "not on PATH"},
        {"#!/bin/sh\necho '[x @ 0x1] Unknown encoder' >&2; echo later >&2; exit 1",
         "failed: Unknown encoder"},
        {"#!/bin/sh\necho muxing >&2; echo later: No space left on device >&2; exit 1", "No space left"},
        {"#!/bin/sh\nexit 0", "ended early"},
        {"#!/bin/sh\nkill -9 $$", "Killed"},
        {"#!/missing/shell\n", "cannot be run"},
    };
    const mote_host host = mote_host_defaults();
    const mote_frames_desc desc = describe("a.mp4", WIDTH, HEIGHT, false);
    write_text("a.mp4", "old");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        stand_in_for_ffmpeg(cases[i][0]);
        mote_error error;
        assert_int_equal(mote_output_check(&desc.output, &error), cases[i][0] != NULL);
        assert_false(write_frames(&host, &desc, picture, 0, 1000, &error));
        assert_int_equal(error.kind, strstr(cases[i][1], "encoder") ? MOTE_ERROR_UNSUPPORTED : MOTE_ERROR_IO);
        assert_mentions(error.message, cases[i][1]);
        assert_null(strstr(error.message, "later"));
        assert_nothing_changed();
    }
}

static const char stalled[] = "#!/bin/sh\nexec /bin/sleep 60";

static void a_stalled_ffmpeg_can_be_cancelled(void **state)
{
    (void)state;
    mote_host host = mote_host_defaults();
    host.progress = refuse;
    const mote_frames_desc desc = describe("a.mp4", WIDTH, HEIGHT, false);
    write_text("a.mp4", "old");
    stand_in_for_ffmpeg(stalled);
    for (uint64_t count = 1; count <= 1000; count *= 1000) { /* while finishing, then while writing */
        mote_error error;
        assert_false(write_frames(&host, &desc, picture, 0, count, &error));
        assert_int_equal(error.kind, MOTE_ERROR_CANCELLED);
        assert_nothing_changed();
    }
}

static void ffmpeg_has_its_own_group_and_dies_with_its_parent(void **state)
{
    (void)state;
    const mote_host host = mote_host_defaults();
    const mote_frames_desc desc = describe("a.mp4", WIDTH, HEIGHT, false);
    stand_in_for_ffmpeg(stalled);
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    const pid_t parent = fork();
    if (!parent) {
        const bool opened = mote_frames_open(&host, &desc, NULL);
        usleep(200000);
        _exit(!opened);
    }
    int status;
    assert_true(waitpid(parent, &status, 0) == parent && status == 0);
    siginfo_t orphan = {0};
    assert_int_equal(waitid(P_ALL, 0, &orphan, WEXITED | WNOWAIT), 0);
    assert_int_equal(getpgid(orphan.si_pid), orphan.si_pid);
    assert_true(wait(&status) > 0 && WIFSIGNALED(status));
}

static bool open_and_abort(const mote_host *host, void *context, mote_error *error)
{
    mote_frames *frames = mote_frames_open(host, context, error);
    const bool ok = frames && mote_frames_write(frames, 0, picture, error);
    mote_frames_abort(frames);
    return ok;
}

static void aborting_or_running_out_of_memory_leaves_nothing(void **state)
{
    (void)state;
    mote_frames_desc desc = describe("a.mp4", WIDTH, HEIGHT, false);
    const int descriptors = count_entries("/proc/self/fd");
    test_each_allocation_failing(open_and_abort, &desc);
    assert_int_equal(count_entries("."), 0);
    assert_int_equal(count_entries("/proc/self/fd"), descriptors);
    assert_no_child();
}

int main(void)
{
    char program[PATH_MAX];
    if (!mote_ffmpeg_find(program, NULL)) {
        puts("skipped: ffmpeg is not installed");
        return TEST_SKIPPED;
    }
    mote_format(real_path, sizeof real_path, "%s", getenv("PATH"));
    const struct CMUnitTest tests[] = {
        scratch_test(every_format_keeps_size_colour_and_alpha),
        scratch_test(a_second_lasts_a_second_at_any_rate),
        scratch_test(a_gif_frame_owes_nothing_to_the_one_before),
        scratch_test(every_instruction_set_gives_the_same_video),
        scratch_test(an_mp4_streams_into_a_fifo),
        scratch_test(running_out_of_room_keeps_the_old_file),
        scratch_test(aborting_or_running_out_of_memory_leaves_nothing),
        cmocka_unit_test_setup_teardown(a_failing_ffmpeg_gives_one_line_and_harms_nothing, enter_scratch,
                                        restore_path),
        cmocka_unit_test_setup_teardown(a_stalled_ffmpeg_can_be_cancelled, enter_scratch, restore_path),
        cmocka_unit_test_setup_teardown(ffmpeg_has_its_own_group_and_dies_with_its_parent, enter_scratch,
                                        restore_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
