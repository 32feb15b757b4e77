// Preloaded into a kiosk, it adds a byte to the file $ALLOCATIONS for each allocation on the thread called "audio".
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t);

static void count(void) {
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    if (strcmp(name, "audio") != 0) return;
    int file = open(getenv("ALLOCATIONS"), O_WRONLY | O_APPEND);
    if (write(file, ".", 1) != 1) abort();
    close(file);
}

void *malloc(size_t size) { return count(), __libc_malloc(size); }
void *calloc(size_t items, size_t size) { return count(), __libc_calloc(items, size); }
void *realloc(void *old, size_t size) { return count(), __libc_realloc(old, size); }
int posix_memalign(void **made, size_t alignment, size_t size) {
    return count(), !(*made = __libc_memalign(alignment, size));
}
