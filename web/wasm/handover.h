/* Prepared things cross from one instance to another, as a queue of parcels of bytes. */
#ifndef MOTE_WEB_HANDOVER_H
#define MOTE_WEB_HANDOVER_H

#include "glue.h"

void IMPORT(give)(const void *data, size_t size);
void IMPORT(take)(void *data);
size_t IMPORT(next_size)(void);

typedef enum web_direction { WEB_GIVE, WEB_TAKE } web_direction;

/* After a failure to take, `*target` is still the caller's to destroy. */
bool web_pass_target(web_direction direction, mote_target **target);
/* Begins the instance's script anew, from the next parcels. */
bool web_take_script(void);
/* The next parcel is a compiled effect. */
bool web_take_effect(mote_script *script, const char *name);

#endif
