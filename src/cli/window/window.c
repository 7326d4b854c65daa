#include "cli/window/window.h"

#include "base/error.h"

bool mote_run_window(const mote_script *script, const mote_request *request, mote_error *error)
{
    (void)script, (void)request;
    return mote_fail(error, MOTE_ERROR_IO,
                     "there is no window to play in; write a file instead, with -o out.mp4");
}
