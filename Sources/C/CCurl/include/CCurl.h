// libcurl's types, and its functions behind pointers. Linking it would load some 30 libraries into every worker.
#pragma once

#include <curl/curl.h>
#include <stdbool.h>

#define TACTUS_CURL_FUNCTIONS(X) \
    X(curl_easy_cleanup)         \
    X(curl_easy_init)            \
    X(curl_easy_strerror)        \
    X(curl_multi_add_handle)     \
    X(curl_multi_cleanup)        \
    X(curl_multi_info_read)      \
    X(curl_multi_init)           \
    X(curl_multi_perform)        \
    X(curl_multi_poll)           \
    X(curl_multi_remove_handle)  \
    X(curl_share_cleanup)        \
    X(curl_share_init)           \
    X(curl_slist_append)         \
    X(curl_slist_free_all)

typedef struct {
#define TACTUS_DECLARE(name) __typeof__(name) *_Nonnull name;
    TACTUS_CURL_FUNCTIONS(TACTUS_DECLARE)
#undef TACTUS_DECLARE
} CurlFunctions;

/// Loads and initialises libcurl. Returns null, or the reason for failure. Call it once, before the functions below.
const char *_Nullable tactus_curl_load(CurlFunctions *_Nonnull functions);

// Typed forms of the variadic functions, which Swift cannot call.
void tactus_curl_set_long(CURL *_Nonnull handle, CURLoption option, long value);
void tactus_curl_set_string(CURL *_Nonnull handle, CURLoption option, const char *_Nullable value);
void tactus_curl_set_pointer(CURL *_Nonnull handle, CURLoption option, void *_Nullable value);
void tactus_curl_set_callback(CURL *_Nonnull handle, CURLoption option, curl_write_callback _Nonnull callback);
void tactus_curl_set_socket_callback(CURL *_Nonnull handle, curl_opensocket_callback _Nonnull callback);
long tactus_curl_get_long(CURL *_Nonnull handle, CURLINFO info);
const char *_Nullable tactus_curl_get_string(CURL *_Nonnull handle, CURLINFO info);
void tactus_curl_share(CURLSH *_Nullable share, curl_lock_data data);

static const long TACTUS_CURL_PASSWORD_AUTH = CURLAUTH_BASIC | CURLAUTH_DIGEST;
static const long TACTUS_CURL_HTTP_1_1 = CURL_HTTP_VERSION_1_1;
