import CUdev
import TactusCore

/// A device as the kernel and udev describe it. Reading it never opens the device.
package final class UdevDevice {
    private let handle: OpaquePointer
    /// The context, which is retained here because a `udev_device` holds no reference to it.
    private let udev: Udev

    /// Takes over one reference to `handle`.
    init?(owning handle: OpaquePointer?, udev: Udev) {
        guard let handle else { return nil }
        self.handle = handle
        self.udev = udev
    }

    deinit { udev_device_unref(handle) }

    /// The kernel's name, such as `card0` or `event3`.
    package var name: String { String(library: udev_device_get_sysname(handle)) ?? "" }
    /// The device's directory under `/sys`.
    package var systemPath: String { String(library: udev_device_get_syspath(handle)) ?? "" }
    package var subsystem: String? { String(library: udev_device_get_subsystem(handle)) }
    /// The file under `/dev`, for a device that has one.
    package var node: String? { String(library: udev_device_get_devnode(handle)) }
    /// `add`, `remove`, `change`, `bind` and so on, for a device that came from a monitor.
    package var action: String? { String(library: udev_device_get_action(handle)) }
    /// Whether udev has run its rules, and so has set the device's properties and permissions.
    package var isInitialized: Bool { udev_device_get_is_initialized(handle) > 0 }

    package var parent: UdevDevice? {
        UdevDevice(owning: udev_device_get_parent(handle).flatMap(udev_device_ref), udev: udev)
    }

    /// The driver bound to this device or to its nearest ancestor that has one.
    package var driver: String? { String(library: udev_device_get_driver(handle)) ?? parent?.driver }

    /// A udev property, such as `ID_INPUT_TOUCHSCREEN`.
    package func property(_ key: String) -> String? {
        String(library: udev_device_get_property_value(handle, key))
    }

    /// Returns the sysfs attribute `name`. libudev caches the value after the first read.
    package func attribute(_ name: String) -> String? {
        String(library: udev_device_get_sysattr_value(handle, name))
    }
}
