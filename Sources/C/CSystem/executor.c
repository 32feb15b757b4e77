#include "CSystem.h"

// The Swift runtime exports these, with its own calling convention.
#define SWIFT_CALL __attribute__((swiftcall))
typedef SWIFT_CALL void (*EnqueueFunction)(void *job);
extern SWIFT_CALL void swift_task_enqueueMainExecutor(void *job);
extern SWIFT_CALL void (*swift_task_enqueueGlobal_hook)(void *job, EnqueueFunction original);

static SWIFT_CALL void enqueue_on_main_executor(void *job, EnqueueFunction original) {
    (void)original;
    swift_task_enqueueMainExecutor(job);
}

void tactus_redirect_global_executor(void) { swift_task_enqueueGlobal_hook = enqueue_on_main_executor; }
