#include <microhttpd.h>
#include <string.h>

/// Leaves the path as it was sent, so that an encoded slash or zero is seen for what it is.
static inline size_t tactus_http_keep_escapes(void *context, struct MHD_Connection *connection, char *text) {
    return strlen(text);
}

/// Cuts `uri` after its last query argument that has a value, before the library parses it in place. Versions 1.0.0 to
/// 1.0.6 dereference the null value of a final argument without one, if the request is long and has no header.
static inline void *tactus_http_drop_trailing_flags(void *context, const char *uri, struct MHD_Connection *connection) {
    char *query = strchr(uri, '?');
    if (query == NULL) return NULL;
    char *equals_sign = strrchr(query, '=');
    char *end = equals_sign == NULL ? query + 1 : strchr(equals_sign, '&');
    if (end != NULL) *end = '\0';
    return NULL;
}

/// MHD_start_daemon is variadic, which Swift cannot call. Each connection gets a thread, so a handler may block.
static inline struct MHD_Daemon *tactus_start_http(int listener, unsigned connections, MHD_AccessHandlerCallback handler,
                                                   MHD_RequestCompletedCallback completed,
                                                   MHD_NotifyConnectionCallback connected, void *context) {
    return MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD, 0, NULL, NULL, handler, context,
        MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT, connections,
        MHD_OPTION_PER_IP_CONNECTION_LIMIT, connections * 3 / 4, MHD_OPTION_CONNECTION_TIMEOUT, 30u,
        MHD_OPTION_UNESCAPE_CALLBACK, tactus_http_keep_escapes, NULL, MHD_OPTION_NOTIFY_COMPLETED, completed, context,
        MHD_OPTION_URI_LOG_CALLBACK, tactus_http_drop_trailing_flags, NULL,
        MHD_OPTION_NOTIFY_CONNECTION, connected, context, MHD_OPTION_END);
}

static inline int tactus_http_socket(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

// Swift's names for the library's enumerations depend on the release, so they are spelled here.

static inline enum MHD_Result tactus_http_go_on(void) { return MHD_YES; }
static inline enum MHD_Result tactus_http_hang_up(void) { return MHD_NO; }
static inline ssize_t tactus_http_end_of_stream(void) { return MHD_CONTENT_READER_END_OF_STREAM; }
static inline int tactus_http_has_started(enum MHD_ConnectionNotificationCode code) {
    return code == MHD_CONNECTION_NOTIFY_STARTED;
}

static inline const char *tactus_http_header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static inline void tactus_http_arguments(struct MHD_Connection *connection, MHD_KeyValueIterator each, void *context) {
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, each, context);
}

static inline struct MHD_Response *tactus_http_response(const void *body, size_t size) {
    return MHD_create_response_from_buffer(size, (void *)body, MHD_RESPMEM_MUST_COPY);
}

static inline struct MHD_Response *tactus_http_stream(MHD_ContentReaderCallback read, void *context,
                                                      MHD_ContentReaderFreeCallback release) {
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 4096, read, context, release);
}
