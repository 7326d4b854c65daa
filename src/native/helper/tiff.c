/* TIFF, in the order in which its pixels are stored. */
#include "native/helper/job.h"
#include <stdlib.h>
#include <tiffio.h>

/* clang-format off */
#define TIFF_FUNCTIONS(F) \
    F(TIFFFdOpen) F(TIFFGetFieldDefaulted) F(TIFFRGBAImageOK) F(TIFFReadRGBAImageOriented) F(TIFFScanlineSize) \
    F(TIFFReadScanline) F(TIFFIsTiled)
/* clang-format on */

typedef struct tiff {
    TIFF_FUNCTIONS(MOTE_FUNCTION_POINTER)
} tiff;

typedef struct layout {
    uint32_t width, height;
    uint16_t photometric, bits, samples, planes, orientation;
} layout;

static bool is_plain_cmyk(const tiff *lib, TIFF *file, const layout *image)
{
    return image->photometric == PHOTOMETRIC_SEPARATED && image->samples >= 4 &&
           (image->bits == 8 || image->bits == 16) && image->planes == PLANARCONFIG_CONTIG &&
           !lib->TIFFIsTiled(file);
}

/* libtiff's own conversion takes neither 16 bits nor alpha with inks. */
static bool read_cmyk(const tiff *lib, TIFF *file, const layout *image, uint8_t *pixels)
{
    const size_t step = image->bits / 8;
    uint8_t *row = malloc((size_t)lib->TIFFScanlineSize(file));
    uint32_t y = 0;
    for (; row && y < image->height && lib->TIFFReadScanline(file, row, y, 0) == 1; y++)
        for (size_t x = 0; x < image->width; x++, pixels += 4) {
            const uint8_t *high_bytes = row + step * (x * image->samples + 1) - 1;
            for (size_t k = 0; k < 3; k++)
                pixels[k] = (uint8_t)((255 - high_bytes[k * step]) * (255 - high_bytes[3 * step]) / 255);
            pixels[3] = image->samples > 4 ? high_bytes[4 * step] : 255;
        }
    free(row);
    return y == image->height;
}

bool mote_decode_tiff(mote_helper_job *job, mote_error *error)
{
    tiff lib;
    if (!mote_open_library(MOTE_TIFF_LIBRARY, "libtiff", TIFF_FUNCTIONS(MOTE_FUNCTION_NAME), &lib, error))
        return false;
    TIFF *file = lib.TIFFFdOpen(MOTE_HELPER_INPUT, "", "r");
    if (!file)
        return mote_fail(error, MOTE_ERROR_FORMAT, "the TIFF data is damaged or cut off");
    layout image = {0};
    lib.TIFFGetFieldDefaulted(file, TIFFTAG_IMAGEWIDTH, &image.width);
    lib.TIFFGetFieldDefaulted(file, TIFFTAG_IMAGELENGTH, &image.height);
    lib.TIFFGetFieldDefaulted(file, TIFFTAG_PHOTOMETRIC, &image.photometric);
    lib.TIFFGetFieldDefaulted(file, TIFFTAG_BITSPERSAMPLE, &image.bits);
    lib.TIFFGetFieldDefaulted(file, TIFFTAG_SAMPLESPERPIXEL, &image.samples);
    lib.TIFFGetFieldDefaulted(file, TIFFTAG_PLANARCONFIG, &image.planes);
    lib.TIFFGetFieldDefaulted(file, TIFFTAG_ORIENTATION, &image.orientation);
    char cause[1024];
    const bool inks = is_plain_cmyk(&lib, file, &image);
    if (!inks && !lib.TIFFRGBAImageOK(file, cause))
        return mote_fail(error, MOTE_ERROR_UNSUPPORTED,
                         "libtiff cannot decode this kind of TIFF (%s); save it as PNG", cause);
    uint8_t *pixels = mote_helper_pixels(image.width, image.height, error);
    if (!pixels)
        return false;
    if (inks ? !read_cmyk(&lib, file, &image, pixels)
             : !lib.TIFFReadRGBAImageOriented(file, image.width, image.height, (uint32_t *)pixels,
                                              image.orientation, 1))
        return mote_fail(error, MOTE_ERROR_FORMAT, "the TIFF data is damaged or cut off");
    if (!inks)
        mote_helper_unpremultiply(pixels, (size_t)image.width * image.height);
    mote_helper_write_picture(job, &(mote_image){image.width, image.height, pixels});
    return true;
}
