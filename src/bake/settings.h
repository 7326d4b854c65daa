/* A script as a run of terminated strings, path then value, which needs no JSON parser to read. A path
 * that ends in a dot adds a list's item, and its value is empty. */
#ifndef MOTE_BAKE_SETTINGS_H
#define MOTE_BAKE_SETTINGS_H

#include "plan/scene.h"

/* Returns the size; `out` may be NULL. */
size_t mote_settings_write(const mote_script *script, char *out);
bool mote_settings_read(mote_script *script, mote_bytes settings, mote_error *error);

#endif
