"""Drops a file on a window by the XDND protocol, as a file manager does."""
from Xlib import X
from Xlib.display import Display
from Xlib.protocol import event


def drop_file(display_name, window_id, path):
    display = Display(display_name)
    atom = display.intern_atom
    source = display.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
    source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
    target = display.create_resource_object("window", int(window_id))
    for name, data in (("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]), ("XdndDrop", [0, 0, 0, 0])):
        target.send_event(event.ClientMessage(window=target, client_type=atom(name), data=(32, [source.id, *data])))
    display.flush()
    while (request := display.next_event()).type != X.SelectionRequest:
        pass
    request.requestor.change_property(request.property, request.target, 8, f"{path.as_uri()}\r\n".encode())
    request.requestor.send_event(event.SelectionNotify(time=request.time, requestor=request.requestor,
                                                       selection=request.selection, target=request.target,
                                                       property=request.property))
    display.flush()
    while display.next_event().type != X.ClientMessage:
        pass
    display.close()
