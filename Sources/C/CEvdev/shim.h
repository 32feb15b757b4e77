#include <libevdev/libevdev.h>
#include <libevdev/libevdev-uinput.h>

// Swift does not import macros that are built from other macros.
static const unsigned long TACTUS_EVIOCGRAB = EVIOCGRAB;
