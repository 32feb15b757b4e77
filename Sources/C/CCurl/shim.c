#define CURL_DISABLE_TYPECHECK
#include "CCurl.h"

#include <dlfcn.h>

static CURLcode (*set_option)(CURL *, CURLoption, ...);
static CURLcode (*get_info)(CURL *, CURLINFO, ...);
static CURLSHcode (*set_share_option)(CURLSH *, CURLSHoption, ...);

const char *tactus_curl_load(CurlFunctions *functions) {
    // Debian's FFmpeg loads GnuTLS anyway, so that build of libcurl costs the least memory.
    void *library = dlopen("libcurl-gnutls.so.4", RTLD_LAZY) ?: dlopen("libcurl.so.4", RTLD_LAZY);
    if (!library) return dlerror();
#define TACTUS_RESOLVE(name) \
    if (!(functions->name = dlsym(library, #name))) return dlerror();
    TACTUS_CURL_FUNCTIONS(TACTUS_RESOLVE)

    CURLcode (*initialize)(long) = dlsym(library, "curl_global_init");
    set_option = dlsym(library, "curl_easy_setopt");
    get_info = dlsym(library, "curl_easy_getinfo");
    set_share_option = dlsym(library, "curl_share_setopt");
    if (!initialize || !set_option || !get_info || !set_share_option) return "libcurl lacks a function";
    CURLcode code = initialize(CURL_GLOBAL_DEFAULT);
    return code == CURLE_OK ? NULL : functions->curl_easy_strerror(code);
}

void tactus_curl_set_long(CURL *handle, CURLoption option, long value) { set_option(handle, option, value); }

void tactus_curl_set_string(CURL *handle, CURLoption option, const char *value) { set_option(handle, option, value); }

void tactus_curl_set_pointer(CURL *handle, CURLoption option, void *value) { set_option(handle, option, value); }

void tactus_curl_set_callback(CURL *handle, CURLoption option, curl_write_callback callback) {
    set_option(handle, option, callback);
}

void tactus_curl_set_socket_callback(CURL *handle, curl_opensocket_callback callback) {
    set_option(handle, CURLOPT_OPENSOCKETFUNCTION, callback);
}

long tactus_curl_get_long(CURL *handle, CURLINFO info) {
    long value = 0;
    get_info(handle, info, &value);
    return value;
}

const char *tactus_curl_get_string(CURL *handle, CURLINFO info) {
    char *value = NULL;
    get_info(handle, info, &value);
    return value;
}

void tactus_curl_share(CURLSH *share, curl_lock_data data) { set_share_option(share, CURLSHOPT_SHARE, data); }
