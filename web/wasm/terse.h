/* Put before the files that read and plan options, in an exported page's module. Its options passed these
 * checks when it was written, so it carries no advice on getting them right. */
#ifndef MOTE_WEB_TERSE_H
#define MOTE_WEB_TERSE_H

#include "base/error.h"
#include "script/words.h"

#define mote_error_set(error, kind, ...) mote_error_set(error, kind, "the page cannot use this option")
#define mote_suggest(...) ((void)0)
#define mote_suggest_from(...) ((void)0)

#endif
