/* A video to PAM pictures, one after another. */
#include "native/helper/job.h"

/* Playlists are left out, since they could name other files or the network. */
#define CONTAINERS "mov,matroska,avi,ogg"

/* The options are ffmpeg's filters. The next two arguments are where to start, and for how long, in seconds.
 */
bool mote_decode_video(mote_helper_job *job, mote_error *error)
{
    char *const *given = job->arguments;
    const char *const arguments[] = {"ffmpeg",
                                     "-nostdin",
                                     "-format_whitelist",
                                     CONTAINERS,
                                     "-ss",
                                     given[1],
                                     "-t",
                                     given[2],
                                     "-i",
                                     MOTE_HELPER_INPUT_URL,
                                     "-map",
                                     "0:v:0",
                                     "-vf",
                                     given[MOTE_HELPER_OPTIONS],
                                     "-pix_fmt",
                                     "rgba",
                                     "-c:v",
                                     "pam",
                                     "-f",
                                     "image2pipe",
                                     "pipe:1",
                                     NULL};
    return mote_helper_run_ffmpeg(job, arguments, "video",
                                  "it has no video that can be read; use MP4, MOV, WebM, MKV, AVI or Ogg",
                                  error);
}
