#define _GNU_SOURCE
#include "fixtures.h"

#include "base/maths.h"
#include "write/deflate.h"
#include <fcntl.h>
#include <libdeflate.h>
#include <png.h>
#include <sys/time.h>

/* Bands of noise, of specks on black and of a flat colour. */
static uint8_t *make_picture(size_t size)
{
    uint8_t *rgba = malloc(size);
    for (uint32_t i = 0; i < size; i++) {
        const uint32_t noise = mote_hash(i), band = mote_hash(i / 5000) % 3;
        rgba[i] = (uint8_t)(band == 0 ? noise : band == 1 ? (noise % 97 ? 0 : noise >> 8) : 40 * (i % 4));
    }
    return rgba;
}

static void assert_inflates_back(const uint8_t *data, size_t size)
{
    uint8_t *packed = malloc(mote_deflate_bound(size)), *back = malloc(size + 1);
    const size_t length = mote_deflate_piece(data, size, packed);
    packed[length] = 3; /* an empty last block */
    packed[length + 1] = 0;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    assert_int_equal(libdeflate_deflate_decompress(inflater, packed, length + 2, back, size, NULL), 0);
    assert_memory_equal(back, data, size);
    libdeflate_free_decompressor(inflater);
    free(packed);
    free(back);
}

static void deflate_handles_every_run_and_skewed_counts(void **state)
{
    (void)state;
    static uint8_t data[1 << 20];
    for (size_t size = 0; size < 600; size++)
        assert_inflates_back(data, size);
    /* Halving counts would want codes of 20 bits. */
    for (uint32_t i = 0; i < sizeof data; i++)
        data[i] = (uint8_t)(1 + __builtin_ctz(i + 1));
    assert_inflates_back(data, sizeof data);
}

static void png_decodes_to_the_same_pixels(void **state)
{
    (void)state;
    static const uint32_t sizes[][2] = {{1, 1}, {1, 300}, {7, 2}, {641, 361}, {7680, 20}};
    const mote_host host = mote_host_defaults();
    for (size_t i = 0; i < 2 * sizeof sizes / sizeof *sizes; i++) {
        const mote_frames_desc desc = describe("a.png", sizes[i / 2][0], sizes[i / 2][1], i % 2);
        const size_t size = (size_t)4 * desc.width * desc.height;
        uint8_t *rgba = make_picture(size), *back = malloc(size);
        mote_error error;
        assert_ok(write_frames(&host, &desc, rgba, 0, 1, &error), error);
        png_image image = {.version = PNG_IMAGE_VERSION};
        assert_true(png_image_begin_read_from_file(&image, "a.png"));
        assert_int_equal(image.format, desc.transparent ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB);
        assert_true(image.width == desc.width && image.height == desc.height);
        image.format = PNG_FORMAT_RGBA;
        assert_true(png_image_finish_read(&image, NULL, back, 0, NULL));
        assert_string_equal(image.message, ""); /* A wrong checksum is only a warning. */
        for (size_t alpha = 3; !desc.transparent && alpha < size; alpha += 4)
            rgba[alpha] = 255;
        assert_memory_equal(back, rgba, size);
        free(rgba);
        free(back);
    }
}

static void png_bytes_depend_only_on_the_pixels(void **state)
{
    (void)state;
    enum { WIDTH = 517, HEIGHT = 400, STEP = 4 * 999 };
    uint8_t *rgba = make_picture(4 * WIDTH * HEIGHT + 2 * STEP);
    mote_host host = mote_host_defaults();
    const mote_isa best = host.isa;
    mote_error error;
    const mote_frames_desc alone = describe("a.png", WIDTH, HEIGHT, false);
    assert_ok(write_frames(&host, &alone, rgba + 2 * STEP, 0, 1, &error), error);
    const bytes expected = read_file("a.png");
    for (mote_isa isa = MOTE_ISA_PORTABLE; isa <= best; isa++) {
        mote_pool *pool = mote_pool_create(&host, 2 + isa, &error);
        host.jobs = mote_pool_jobs(pool);
        host.isa = isa;
        const mote_frames_desc sequence = describe("f%02d.png", WIDTH, HEIGHT, false);
        assert_ok(write_frames(&host, &sequence, rgba, STEP, 3, &error), error);
        const bytes third = read_file("f02.png");
        assert_int_equal(third.size, expected.size);
        assert_memory_equal(third.data, expected.data, expected.size);
        free(third.data);
        mote_pool_destroy(pool);
    }
    assert_int_equal(count_entries("."), 4);
    free(expected.data);
    free(rgba);
}

static bool write_one_pixel(const mote_host *host, void *path, mote_error *error)
{
    const mote_frames_desc desc = describe(path, 1, 1, false);
    return write_frames(host, &desc, (uint8_t[4]){0}, 0, 1, error);
}

static void only_opening_allocates(void **state)
{
    (void)state;
    test_each_allocation_failing(write_one_pixel, "a.png");
    size_t calls[2];
    for (int i = 0; i < 2; i++) {
        test_memory memory = {0};
        const mote_host host = test_counting_host(&memory);
        const mote_frames_desc desc = describe("f%d.png", 1, 1, false);
        assert_true(write_frames(&host, &desc, (uint8_t[4]){0}, 0, i ? 20 : 1, NULL));
        calls[i] = memory.calls;
    }
    assert_int_equal(calls[0], calls[1]);
}

static void a_single_png_takes_exactly_one_frame(void **state)
{
    (void)state;
    const mote_host host = mote_host_defaults();
    const mote_frames_desc desc = describe("a.png", 1, 1, false);
    mote_error error;
    write_text("a.png", "old");
    for (uint64_t count = 0; count <= 2; count += 2) {
        assert_false(write_frames(&host, &desc, (uint8_t[4]){0}, 0, count, &error));
        assert_int_equal(error.kind, MOTE_ERROR_ARGUMENT);
        assert_file_holds("a.png", "old");
        assert_int_equal(count_entries("."), 1);
    }
}

static void ignore_signal(int number)
{
    (void)number;
}

/* Sends two raw frames into a pipe from a child that is signalled all the while. It exits with the error. */
static int start_raw_writer(const mote_host *host, const uint8_t *rgba, uint32_t height, int flags)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    const mote_frames_desc desc = describe("-", 1000, height, true);
    if (!fork()) {
        close(ends[0]);
        dup2(ends[1], STDOUT_FILENO);
        fcntl(STDOUT_FILENO, F_SETFL, flags);
        signal(SIGPIPE, SIG_IGN);
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore_signal}, NULL);
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 300}, {0, 300}}, NULL);
        mote_error error;
        _exit(write_frames(host, &desc, rgba, 4, 2, &error) ? MOTE_OK : (int)error.kind);
    }
    close(ends[1]);
    return ends[0];
}

static void assert_writer_ends_with(mote_error_kind kind)
{
    int status;
    assert_true(wait(&status) > 0 && WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), kind);
}

static void raw_frames_arrive_whole_or_the_writer_says_why(void **state)
{
    (void)state;
    mote_host host = mote_host_defaults();
    uint8_t *rgba = make_picture(4000 * 1400 + 4);
    for (int i = 0; i < 4; i++) {
        const uint32_t height = i % 2 ? 1400 : 200;
        FILE *stream = fdopen(start_raw_writer(&host, rgba, height, i / 2 ? O_NONBLOCK : 0), "rb");
        const bytes raw = read_stream(stream);
        fclose(stream);
        assert_writer_ends_with(MOTE_OK);
        assert_int_equal(raw.size, 2 * 4000 * height);
        assert_memory_equal(raw.data, rgba, raw.size / 2);
        assert_memory_equal(raw.data + raw.size / 2, rgba + 4, raw.size / 2);
        free(raw.data);
    }
    close(start_raw_writer(&host, rgba, 1400, 0));
    assert_writer_ends_with(MOTE_ERROR_IO);

    host.progress = refuse;
    const int never_read = start_raw_writer(&host, rgba, 1400, 0);
    assert_writer_ends_with(MOTE_ERROR_CANCELLED);
    close(never_read);
    free(rgba);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deflate_handles_every_run_and_skewed_counts),
        scratch_test(png_decodes_to_the_same_pixels),
        scratch_test(png_bytes_depend_only_on_the_pixels),
        scratch_test(only_opening_allocates),
        scratch_test(a_single_png_takes_exactly_one_frame),
        cmocka_unit_test(raw_frames_arrive_whole_or_the_writer_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
