// Otherwise macros rename the functions that take offsets, and Swift cannot see macros.
#define MPG123_NO_LARGENAME
#include <mpg123.h>
