import CUdev
import Glibc
import TactusCore

/// A udev monitor, which reports added, changed and removed devices until it is deallocated. Create it before
/// enumerating devices, so that none is missed.
package final class UdevMonitor {
    private let udev = Udev()
    private let handle: OpaquePointer
    private var watch: Subscription?

    /// Starts monitoring. `handler` is called after udev's rules have run, so a new device has its permissions.
    package init(subsystems: [String], loop: EventLoop, handler: @escaping (UdevDevice) -> Void) throws(SystemError) {
        guard let handle = udev_monitor_new_from_netlink(udev.handle, "udev") else {
            throw SystemError(errno, "watch for devices")
        }
        self.handle = handle
        for subsystem in subsystems { udev_monitor_filter_add_match_subsystem_devtype(handle, subsystem, nil) }
        let result = udev_monitor_enable_receiving(handle)
        guard result >= 0 else { throw SystemError(-result, "watch for devices") }
        watch = try loop.watch(udev_monitor_get_fd(handle)) { [udev] _ in
            if let device = UdevDevice(owning: udev_monitor_receive_device(handle), udev: udev) { handler(device) }
        }
    }

    deinit {
        watch?.cancel()
        udev_monitor_unref(handle)
    }
}
