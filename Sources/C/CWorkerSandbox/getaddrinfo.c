// libcurl calls `getaddrinfo` itself. The dynamic linker binds that call to this definition, not to the C library's.
#define _GNU_SOURCE
#include "CWorkerSandbox.h"

#include <dlfcn.h>
#include <netdb.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *resolver;
static pthread_mutex_t resolver_lock = PTHREAD_MUTEX_INITIALIZER;

void tactus_forward_host_lookups(int socket) { resolver = fdopen(socket, "r"); }

int getaddrinfo(const char *host, const char *service, const struct addrinfo *hints, struct addrinfo **list) {
    __typeof__(getaddrinfo) *libc_getaddrinfo = (__typeof__(getaddrinfo) *)dlsym(RTLD_NEXT, "getaddrinfo");
    int is_numeric_only = hints != NULL && (hints->ai_flags & AI_NUMERICHOST);
    if (resolver == NULL || host == NULL || is_numeric_only) return libc_getaddrinfo(host, service, hints, list);
    struct addrinfo numeric_hints = hints ? *hints : (struct addrinfo){0};
    numeric_hints.ai_flags |= AI_NUMERICHOST;
    int result = libc_getaddrinfo(host, service, &numeric_hints, list);
    if (result != EAI_NONAME || strlen(host) >= NI_MAXHOST || strchr(host, '\n')) return result;

    char *reply = NULL;
    size_t capacity = 0;
    pthread_mutex_lock(&resolver_lock);
    int has_reply = dprintf(fileno(resolver), "%s\n", host) > 0 && getline(&reply, &capacity, resolver) > 0;
    pthread_mutex_unlock(&resolver_lock);

    char *rest = NULL;
    result = has_reply ? (int)strtol(reply, &rest, 10) : EAI_FAIL;
    *list = NULL;
    // glibc's `freeaddrinfo` frees node by node, so lists can be concatenated.
    struct addrinfo **tail = list;
    for (char *address; result == 0 && (address = strtok_r(NULL, " \n", &rest)) != NULL;) {
        if (libc_getaddrinfo(address, service, &numeric_hints, tail) != 0) *tail = NULL;
        while (*tail != NULL) tail = &(*tail)->ai_next;
    }
    free(reply);
    return result == 0 && *list == NULL ? EAI_NONAME : result;
}
