#include "read/xml.h"

static bool is_space(char c)
{
    return mote_is_blank(c) || mote_is_line_end(c);
}

static const char *find(const char *at, const char *end, char c)
{
    while (at < end && *at != c)
        at++;
    return at;
}

static mote_text next_name(mote_text *text)
{
    while (text->at < text->end && is_space(*text->at))
        text->at++;
    const char *start = text->at;
    for (; text->at < text->end && !is_space(*text->at) && *text->at != '=' && *text->at != '/'; text->at++)
        start = *text->at == ':' ? text->at + 1 : start;
    return (mote_text){start, text->at};
}

bool mote_xml_next(mote_text *rest, mote_xml_tag *out)
{
    const char *start, *end;
    do {
        start = end = find(rest->at, rest->end, '<');
        const bool comment = rest->end - start > 4 && memcmp(start, "<!--", 4) == 0;
        for (; end < rest->end && (*end != '>' || (comment && memcmp(end - 2, "--", 2) != 0));
             end += end < rest->end)
            if (!comment && (*end == '"' || *end == '\''))
                end = find(end + 1, rest->end, *end);
        if (end == rest->end)
            return false;
        rest->at = end + 1;
    } while (start[1] == '!' || start[1] == '?');
    out->closes = start[1] == '/';
    out->attributes = (mote_text){start + 1 + out->closes, end};
    out->name = next_name(&out->attributes);
    return true;
}

mote_text mote_xml_attribute(const mote_xml_tag *tag, const char *lower_case)
{
    for (mote_text rest = tag->attributes; rest.at < rest.end;) {
        const mote_text name = next_name(&rest);
        while (rest.at < rest.end && *rest.at != '"' && *rest.at != '\'')
            rest.at++;
        if (rest.at == rest.end)
            break;
        const mote_text value = {rest.at + 1, find(rest.at + 1, rest.end, *rest.at)};
        if (mote_text_is(name, lower_case))
            return value;
        rest.at = value.end + (value.end < rest.end);
    }
    return (mote_text){0};
}
