#pragma once

/// Leaves the calling thread, and those that it starts, only the descriptors that it has or is sent. It can no longer
/// open a file, make a socket, run a program or signal another process. Returns 0, or else an errno.
int tactus_confine_to_descriptors(void);
