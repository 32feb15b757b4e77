// A contended Swift Mutex changes hands in the kernel, where the thread sanitizer cannot see it.
// Scripts/sanitize links these around its slow paths, whose symbols it gives as LOCK and UNLOCK.
#include <sanitizer/tsan_interface.h>

#define METHOD __attribute__((swiftcall)) void
#define SELF void *self __attribute__((swift_context))

METHOD real_lock(unsigned thread, SELF) __asm__("__real_" LOCK);
METHOD real_unlock(SELF) __asm__("__real_" UNLOCK);
METHOD lock(unsigned thread, SELF) __asm__("__wrap_" LOCK);
METHOD unlock(SELF) __asm__("__wrap_" UNLOCK);

METHOD lock(unsigned thread, SELF) {
    real_lock(thread, self);
    __tsan_acquire(self);
}

METHOD unlock(SELF) {
    __tsan_release(self);
    real_unlock(self);
}
