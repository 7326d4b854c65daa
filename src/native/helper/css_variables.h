/* CSS custom properties, which librsvg lacks. */
#ifndef MOTE_NATIVE_HELPER_CSS_VARIABLES_H
#define MOTE_NATIVE_HELPER_CSS_VARIABLES_H

#include "read/platform.h"

/* Replaces each var(--name, fallback). Both texts are followed by a zero byte. There is no cascade: a use
 * takes the nearest definition before it outside any @media rule, or else the first. */
mote_bytes mote_expand_css_variables(mote_bytes svg);

#endif
