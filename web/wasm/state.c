/* The instance's memory and its last error. */
#include "glue.h"

web_state web;

/* Also begins a new, empty script. */
bool EXPORT(start)(void)
{
    web.host = mote_host_defaults();
    mote_script_destroy(web.script);
    return (web.script = mote_script_create(&web.host, &web.error));
}

void *EXPORT(allocate)(size_t size)
{
    return mote_alloc_zero(&web.host, 1, size, &web.error);
}

void EXPORT(release)(void *memory)
{
    mote_free(&web.host, memory);
}

mote_error_kind EXPORT(error_kind)(void)
{
    return web.error.kind;
}

const char *EXPORT(error_message)(void)
{
    return web.error.message;
}

/* For a function of the page's that C has called. */
void EXPORT(fail)(mote_error_kind kind, const char *message)
{
    mote_error_set(&web.error, kind, "%s", message);
}
