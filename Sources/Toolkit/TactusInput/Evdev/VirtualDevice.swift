import CEvdev
import Glibc
import TactusCore

/// A uinput device, for replaying recorded input. It is destroyed on deallocation.
package final class VirtualDevice {
    private let handle: OpaquePointer

    package init(_ description: DeviceDescription) throws(SystemError) {
        let model = libevdev_new()
        defer { libevdev_free(model) }
        libevdev_set_name(model, description.name)
        let setters = [
            libevdev_set_id_bustype, libevdev_set_id_vendor, libevdev_set_id_product, libevdev_set_id_version,
        ]
        for (set, value) in zip(setters, description.identity) { set(model, Int32(value)) }
        for property in description.properties { libevdev_enable_property(model, UInt32(property)) }
        // `EV_ABS` is enabled below with ranges, recordings include key repeats, and `EV_FF` would need a handler.
        for (type, codes) in description.codes where ![EV_ABS, EV_REP, EV_FF].contains(Int32(type)) {
            for code in codes { libevdev_enable_event_code(model, UInt32(type), UInt32(code), nil) }
        }
        for (code, axis) in description.axes {
            var info = input_absinfo(
                value: 0, minimum: axis.minimum, maximum: axis.maximum, fuzz: axis.fuzz, flat: axis.flat,
                resolution: axis.resolution)
            libevdev_enable_event_code(model, UInt32(EV_ABS), UInt32(code), &info)
        }
        var made: OpaquePointer?
        let result = libevdev_uinput_create_from_device(model, LIBEVDEV_UINPUT_OPEN_MANAGED.rawValue, &made)
        guard let made, result == 0 else { throw SystemError(-result, "make a device through /dev/uinput") }
        handle = made
    }

    deinit { libevdev_uinput_destroy(handle) }

    package var node: String? { String(library: libevdev_uinput_get_devnode(handle)) }

    package func send(_ event: RawEvent) throws(SystemError) {
        let result = libevdev_uinput_write_event(handle, UInt32(event.type), UInt32(event.code), event.value)
        guard result == 0 else { throw SystemError(-result, "send event \(event.type) \(event.code) \(event.value)") }
    }
}
