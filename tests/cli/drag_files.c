/* drag_files WINDOW X Y URI-LIST: drops files at a place on the screen, by the XDND protocol. */
#include <X11/Xlib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { XDND_VERSION = 5, ACCEPTED = 1 };

static Display *display;
static Window source, target;

static Atom atom(const char *name)
{
    return XInternAtom(display, name, False);
}

static void tell(const char *message, long first, long second, long third, long fourth)
{
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = target,
                                .message_type = atom(message),
                                .format = 32,
                                .data.l = {(long)source, first, second, third, fourth}}};
    XSendEvent(display, target, False, NoEventMask, &event);
}

static void hand_over(const XSelectionRequestEvent *request, const char *list)
{
    XChangeProperty(display, request->requestor, request->property, request->target, 8, PropModeReplace,
                    (const unsigned char *)list, (int)strlen(list));
    XEvent reply = {.xselection = {.type = SelectionNotify,
                                   .requestor = request->requestor,
                                   .selection = request->selection,
                                   .target = request->target,
                                   .property = request->property,
                                   .time = request->time}};
    XSendEvent(display, request->requestor, False, NoEventMask, &reply);
}

int main(int count, char **arguments)
{
    display = count == 5 ? XOpenDisplay(NULL) : NULL;
    if (!display)
        return 2;
    target = strtoul(arguments[1], NULL, 0);
    source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
    tell("XdndEnter", XDND_VERSION << 24, (long)atom("text/uri-list"), None, None);
    tell("XdndPosition", 0, strtol(arguments[2], NULL, 10) << 16 | strtol(arguments[3], NULL, 10),
         CurrentTime, (long)atom("XdndActionCopy"));
    for (;;) {
        XEvent event;
        XNextEvent(display, &event);
        if (event.type == SelectionRequest)
            hand_over(&event.xselectionrequest, arguments[4]);
        if (event.type != ClientMessage)
            continue;
        const bool finished = event.xclient.message_type == atom("XdndFinished");
        if (finished || !(event.xclient.data.l[1] & ACCEPTED)) {
            XCloseDisplay(display);
            return !finished;
        }
        tell("XdndDrop", 0, CurrentTime, 0, 0);
    }
}
