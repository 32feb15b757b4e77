#include <sqlite3.h>

/// Stops SQLite from counting its memory, which locks a mutex for each allocation. Swift cannot call a variadic function.
static inline int tactus_sqlite_disable_memory_statistics(void) { return sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); }
