import Glibc

#if _pointerBitWidth(_32)
    #error("Tactus counts samples and bytes in Int, so it needs a 64-bit system. Use the 64-bit Raspberry Pi OS.")
#endif

/// The machine's RAM size, and the limits that are derived from it.
package enum Memory {
    /// The RAM size in bytes. `TACTUS_MEMORY_MB` overrides it, for a container with a lower limit.
    package static let total: Int =
        CurrentProcess.environment("TACTUS_MEMORY_MB").flatMap { Int($0.description) }.map {
            $0.clamped(to: 256...1 << 20) << 20
        }
        ?? sysconf(Int32(_SC_PHYS_PAGES)) * sysconf(Int32(_SC_PAGESIZE))

    /// The memory limit of one worker, in bytes. On a small board it leaves enough for the kiosk, the system and a
    /// second worker.
    package static let workerLimit = min(total / 2, 768 << 20)
}
