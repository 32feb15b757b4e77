import CUdev

/// A libudev context, for enumerating devices. It and the devices that it returns are confined to one thread.
package final class Udev {
    /// The `struct udev` pointer, for libraries such as libinput. It is nil only if allocation failed.
    package let handle: OpaquePointer? = udev_new()

    package init() {}

    deinit { udev_unref(handle) }

    /// The devices now present in a subsystem such as `drm`, `input` or `sound`, with `card2` before `card10`.
    package func devices(in subsystem: String) -> [UdevDevice] {
        guard let search = udev_enumerate_new(handle) else { return [] }
        defer { udev_enumerate_unref(search) }
        udev_enumerate_add_match_subsystem(search, subsystem)
        udev_enumerate_scan_devices(search)
        guard let first = udev_enumerate_get_list_entry(search) else { return [] }
        return sequence(first: first, next: udev_list_entry_get_next)
            .compactMap { udev_device_new_from_syspath(handle, udev_list_entry_get_name($0)) }
            .compactMap { UdevDevice(owning: $0, udev: self) }
            .sorted { ($0.name.count, $0.name) < ($1.name.count, $1.name) }
    }

    /// The device with a kernel name such as `event3`, if it is present.
    package func device(named name: String, in subsystem: String) -> UdevDevice? {
        UdevDevice(owning: udev_device_new_from_subsystem_sysname(handle, subsystem, name), udev: self)
    }
}
