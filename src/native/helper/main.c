/* The program that libmotefx-files carries, and starts for each file that needs a large library. */
#include "base/memory.h"
#include "native/helper/job.h"
#include <string.h>

int main(int count, char **words)
{
    static const struct {
        const char *name;
        mote_helper_work *work;
    } jobs[] = {{"Assimp", mote_convert_model},
                {"Pango", mote_render_text},
                {"Pango's lettering", mote_render_labels},
                {"librsvg", mote_render_svg},
                {"ffmpeg", mote_decode_sound},
                {"ffmpeg's video", mote_decode_video},
                {"libheif", mote_decode_heif},
                {"libtiff", mote_decode_tiff},
                {"the picture decoder", mote_decode_rare_image}};
    for (size_t i = 0; count == MOTE_HELPER_FIRST_ARGUMENT + MOTE_HELPER_ARGUMENTS && i < MOTE_COUNT_OF(jobs);
         i++)
        if (strcmp(words[1], jobs[i].name) == 0)
            mote_helper_serve(words, jobs[i].work);
    return 2;
}
