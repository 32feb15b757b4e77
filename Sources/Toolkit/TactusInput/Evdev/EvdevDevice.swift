import CEvdev
import Glibc
import TactusCore

/// An evdev device that is read directly, bypassing libinput. Other readers still receive its events.
package final class EvdevDevice {
    package let file: FileDescriptor
    private let node: String
    private let handle: OpaquePointer

    package convenience init(node: String) throws(SystemError) {
        try self.init(try FileDescriptor(opening: Path(node), flags: O_RDONLY | O_NONBLOCK), node: node)
    }

    init(_ file: FileDescriptor, node: String) throws(SystemError) {
        var made: OpaquePointer?
        let result = libevdev_new_from_fd(file.raw, &made)
        guard let made, result == 0 else { throw SystemError(-result, "read \(node) as an input device") }
        self.file = file
        self.node = node
        handle = made
    }

    deinit { libevdev_free(handle) }

    package var description: DeviceDescription {
        var description = DeviceDescription()
        description.name = String(library: libevdev_get_name(handle)) ?? ""
        description.identity = [
            libevdev_get_id_bustype, libevdev_get_id_vendor, libevdev_get_id_product, libevdev_get_id_version,
        ]
        .map { UInt16(truncatingIfNeeded: $0(handle)) }
        description.properties = Set(
            (0...Int(INPUT_PROP_MAX)).filter { libevdev_has_property(handle, UInt32($0)) != 0 })
        for type in UInt32(EV_KEY)...UInt32(EV_MAX) where libevdev_has_event_type(handle, type) != 0 {
            let all = 0..<Int(libevdev_event_type_get_max(type) + 1)
            description.codes[Int(type)] = Set(all.filter { libevdev_has_event_code(handle, type, UInt32($0)) != 0 })
        }
        for code in description.codes[Int(EV_ABS)] ?? [] {
            description.axes[code] = libevdev_get_abs_info(handle, UInt32(code)).map(\.pointee).map {
                .init(minimum: $0.minimum, maximum: $0.maximum, fuzz: $0.fuzz, flat: $0.flat, resolution: $0.resolution)
            }
        }
        return description
    }

    func value(ofAxis code: Int) -> Int32 { libevdev_get_event_value(handle, UInt32(EV_ABS), UInt32(code)) }

    /// Returns the pending events. After `SYN_DROPPED`, libevdev's synthetic sync events replace the lost ones.
    package func read() throws(SystemError) -> [RawEvent] {
        var events: [RawEvent] = []
        var mode = LIBEVDEV_READ_FLAG_NORMAL
        while true {
            var event = input_event()
            let result = libevdev_next_event(handle, mode.rawValue, &event)
            if result == -EAGAIN, mode == LIBEVDEV_READ_FLAG_NORMAL { return events }
            if result == -EAGAIN {
                mode = LIBEVDEV_READ_FLAG_NORMAL
            } else if result < 0 {
                throw SystemError(-result, "read \(node)")
            } else if event.type == EV_SYN, event.code == SYN_DROPPED {
                mode = LIBEVDEV_READ_FLAG_SYNC
            } else {
                let time = Duration.seconds(event.time.tv_sec) + .microseconds(event.time.tv_usec)
                events.append(RawEvent(time: time, type: event.type, code: event.code, value: event.value))
            }
        }
    }
}
