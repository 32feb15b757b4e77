import Glibc
import TactusCore

/// An `mmap` of a display device's memory, which is unmapped on deallocation.
final class Mapping {
    let start: UnsafeMutableRawPointer
    private let length: Int

    init(of device: FileDescriptor, length: Int, offset: off_t) throws(SystemError) {
        guard let start = mmap(nil, length, PROT_READ | PROT_WRITE, MAP_SHARED, device.raw, offset), start != MAP_FAILED
        else { throw SystemError(errno, "map the display's memory") }
        // A forked child's copy of the mapping would keep the device open, so DRM master would not be released.
        madvise(start, length, MADV_DONTFORK)
        self.start = start
        self.length = length
    }

    deinit { munmap(start, length) }
}
