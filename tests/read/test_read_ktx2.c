/* The KTX2 decoder against the Basis transcoder, whose answers ktx2_vectors.mjs stored. */
#define _GNU_SOURCE
#include "fixtures.h"
#include "read/reader.h"

static void every_pixel_is_the_transcoders_and_a_cut_is_refused(void **state)
{
    (void)state;
    mote_bytes all;
    assert_true(mote_load_file(&fixture.shape.arena, sample_file("../../read/ktx2_vectors.bin"), &all.data,
                               &all.size, NULL));
    size_t count = 0;
    for (const uint8_t *at = all.data; at < all.data + all.size; at += 8 + mote_load_u32(at), count++) {
        mote_image image;
        assert_ok(mote_load_image(&fixture.shape.arena, put_bytes("a.ktx2", at + 8, mote_load_u32(at)),
                                  &image, &fixture.error),
                  fixture.error);
        if (crc32(0, image.pixels, 4 * image.width * image.height) != mote_load_u32(at + 4))
            fail_msg("file %zu differs", count);
        assert_false(mote_load_image(&fixture.shape.arena, put_bytes("a.ktx2", at + 8, mote_load_u32(at) - 1),
                                     &image, &fixture.error));
        assert_int_equal(fixture.error.kind, MOTE_ERROR_TRUNCATED);
    }
    assert_int_equal(count, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {FOLDER_TEST(every_pixel_is_the_transcoders_and_a_cut_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
