#include <alsa/asoundlib.h>

static void tactus_alsa_ignore_error(const char *file, int line, const char *function, int code, const char *format,
                                     ...) {}

// libasound prints its errors unless given a handler, and Swift cannot write a variadic one.
static inline void tactus_alsa_be_quiet(void) { snd_lib_error_set_handler(tactus_alsa_ignore_error); }
