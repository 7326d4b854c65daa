/* The tags of an XML file whose data is all in attributes. Namespace prefixes are passed over. */
#ifndef MOTE_READ_XML_H
#define MOTE_READ_XML_H

#include "read/text.h"

typedef struct mote_xml_tag {
    mote_text name, attributes;
    bool closes; /* as </name> does */
} mote_xml_tag;

/* False when no whole tag is left. */
bool mote_xml_next(mote_text *rest, mote_xml_tag *out);

/* `at` is NULL if there is none. Entities are left as they are. */
mote_text mote_xml_attribute(const mote_xml_tag *tag, const char *lower_case);

#endif
