#include <libinput.h>
#include <stdio.h>

/// The user data of a context that logs through `tactus_input_listen`.
struct tactus_input_client {
    void *owner;
    void (*hear)(void *client, const char *line);
};

// libinput logs through a va_list, and on arm64 Swift cannot receive one.
static inline void tactus_input_log(struct libinput *context, enum libinput_log_priority priority, const char *format,
                                    va_list arguments) {
    char line[512];
    vsnprintf(line, sizeof line, format, arguments);
    struct tactus_input_client *client = libinput_get_user_data(context);
    client->hear(client, line);
}

static inline void tactus_input_listen(struct libinput *context) { libinput_log_set_handler(context, tactus_input_log); }
