/* AVIF and HEIC. libheif turns and crops them as their boxes say. */
#include "native/helper/job.h"
#include <libheif/heif.h>
#include <string.h>

/* clang-format off */
#define HEIF_FUNCTIONS(F) \
    F(heif_context_alloc) F(heif_context_read_from_memory_without_copy) F(heif_context_get_primary_image_handle) \
    F(heif_decode_image) F(heif_image_get_plane_readonly) F(heif_image_get_width) F(heif_image_get_height) \
    F(heif_have_decoder_for_format) F(heif_image_handle_is_premultiplied_alpha)
/* clang-format on */

bool mote_decode_heif(mote_helper_job *job, mote_error *error)
{
    struct {
        HEIF_FUNCTIONS(MOTE_FUNCTION_POINTER)
    } lib;
    if (!mote_open_library("libheif.so.1", "libheif1", HEIF_FUNCTIONS(MOTE_FUNCTION_NAME), &lib, error))
        return false;
    struct heif_context *context = lib.heif_context_alloc();
    struct heif_image_handle *handle = NULL;
    struct heif_image *image = NULL;
    struct heif_error status =
        lib.heif_context_read_from_memory_without_copy(context, job->input.data, job->input.size, NULL);
    status = status.code ? status : lib.heif_context_get_primary_image_handle(context, &handle);
    status = status.code ? status
                         : lib.heif_decode_image(handle, &image, heif_colorspace_RGB,
                                                 heif_chroma_interleaved_RGBA, NULL);
    const bool avif = memcmp(job->input.data + 8, "avi", 3) == 0;
    if (status.code && !lib.heif_have_decoder_for_format(avif ? heif_compression_AV1 : heif_compression_HEVC))
        return mote_fail(error, MOTE_ERROR_UNSUPPORTED, "this needs the package %s",
                         avif ? "libheif-plugin-dav1d" : "libheif-plugin-libde265");
    if (status.code)
        return mote_fail(error, MOTE_ERROR_FORMAT, "libheif cannot read it (%s)", status.message);
    int stride;
    const uint8_t *rows = lib.heif_image_get_plane_readonly(image, heif_channel_interleaved, &stride);
    const uint32_t width = (uint32_t)lib.heif_image_get_width(image, heif_channel_interleaved),
                   height = (uint32_t)lib.heif_image_get_height(image, heif_channel_interleaved);
    uint8_t *pixels = mote_helper_pixels(width, height, error);
    if (!pixels)
        return false;
    for (size_t y = 0; y < height; y++)
        memcpy(pixels + 4 * y * width, rows + y * (size_t)stride, (size_t)4 * width);
    if (lib.heif_image_handle_is_premultiplied_alpha(handle))
        mote_helper_unpremultiply(pixels, (size_t)width * height);
    mote_helper_write_picture(job, &(mote_image){width, height, pixels});
    return true;
}
