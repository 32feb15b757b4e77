import CSystemd
import Glibc
import TactusCore

/// An owned sd-bus message, with conversion between its arguments and `DBusValue`.
final class DBusMessage {
    let handle: OpaquePointer?

    init(owning handle: OpaquePointer?) { self.handle = handle }

    /// Creates a method call. It does not auto-start `service`.
    convenience init(
        on bus: OpaquePointer?, calling service: String, _ object: String, _ interface: String, _ method: String,
        _ arguments: [DBusValue]
    ) throws {
        var message: OpaquePointer?
        try checkBusResult(sd_bus_message_new_method_call(bus, &message, service, object, interface, method))
        self.init(owning: message)
        try checkBusResult(sd_bus_message_set_auto_start(handle, 0))
        for argument in arguments { try append(argument) }
    }

    deinit { sd_bus_message_unref(handle) }

    // MARK: Writing

    func append(_ value: DBusValue) throws {
        switch value {
        case .bool(let flag): try append(basic: Int32(flag ? 1 : 0), as: "b")
        case .number(let number): try append(basic: UInt32(clamping: number), as: "u")
        case .int32(let number): try append(basic: number, as: "i")
        case .uint16(let number): try append(basic: number, as: "q")
        case .int64(let number): try append(basic: number, as: "x")
        case .double(let number): try append(basic: number, as: "d")
        case .strings(let texts): try appendContainer("a", "s") { for text in texts { try append(.string(text)) } }
        case .variant(let inner): try appendContainer("v", signature(of: inner)) { try append(inner) }
        case .emptyByteArrays: try appendContainer("a", "ay") {}
        case .string(let text): try checkBusResult(sd_bus_message_append_basic(handle, typeCode("s"), text))
        case .object(let path): try checkBusResult(sd_bus_message_append_basic(handle, typeCode("o"), path))
        case .bytes(let bytes):
            try checkBusResult(sd_bus_message_append_array(handle, typeCode("y"), bytes, bytes.count))
        case .dictionary(let members):
            try append(members, as: "v") { try append(.variant($0)) }
        case .sections(let sections): try append(sections, as: "a{sv}") { try append(.dictionary($0)) }
        case .list, .descriptor, .absent: try checkBusResult(-EINVAL)
        }
    }

    private func append(basic value: some BitwiseCopyable, as type: Unicode.Scalar) throws {
        try checkBusResult(withUnsafePointer(to: value) { sd_bus_message_append_basic(handle, typeCode(type), $0) })
    }

    private func append<Member>(_ members: [String: Member], as type: String, write: (Member) throws -> Void) throws {
        try appendContainer("a", "{s\(type)}") {
            for (key, member) in members {
                try appendContainer("e", "s\(type)") {
                    try append(.string(key))
                    try write(member)
                }
            }
        }
    }

    private func appendContainer(_ container: Unicode.Scalar, _ contents: String, write: () throws -> Void) throws {
        try checkBusResult(sd_bus_message_open_container(handle, typeCode(container), contents))
        try write()
        try checkBusResult(sd_bus_message_close_container(handle))
    }

    private func signature(of value: DBusValue) -> String {
        switch value {
        case .bool: "b"
        case .number: "u"
        case .int32: "i"
        case .uint16: "q"
        case .int64: "x"
        case .double: "d"
        case .strings: "as"
        case .variant: "v"
        case .emptyByteArrays: "aay"
        case .string: "s"
        case .object: "o"
        case .bytes: "ay"
        case .dictionary: "a{sv}"
        case .sections: "a{sa{sv}}"
        case .list, .descriptor, .absent: ""
        }
    }

    private func typeCode(_ type: Unicode.Scalar) -> CChar { CChar(truncatingIfNeeded: type.value) }

    // MARK: Reading

    /// Reads values up to the end of the message or of the current container.
    func readValues() throws -> [DBusValue] {
        var values: [DBusValue] = []
        var type: CChar = 0
        var contents: UnsafePointer<CChar>?
        while try checkBusResult(sd_bus_message_peek_type(handle, &type, &contents)) > 0 {
            values.append(try String(library: contents).map { try read(container: type, of: $0) } ?? read(basic: type))
        }
        return values
    }

    private func read(container type: CChar, of contents: String) throws -> DBusValue {
        try checkBusResult(sd_bus_message_enter_container(handle, type, contents))
        let items = try readValues()
        try checkBusResult(sd_bus_message_exit_container(handle))

        if type == typeCode("v") { return items.first ?? .absent }
        if type == typeCode("a"), contents == "y" { return .bytes(items.map { UInt8(clamping: $0.number) }) }
        guard type == typeCode("a"), contents.hasPrefix("{") else { return .list(items) }
        let entries = items.map { ($0.items.first?.text ?? "", $0.items.last ?? .absent) }
        return .dictionary(Dictionary(entries) { $1 })
    }

    private func read(basic type: CChar) throws -> DBusValue {
        func read<Value: BitwiseCopyable>(_ empty: Value) throws -> Value {
            var value = empty
            try checkBusResult(withUnsafeMutablePointer(to: &value) { sd_bus_message_read_basic(handle, type, $0) })
            return value
        }
        func text() throws -> String { String(library: try read(UnsafePointer<CChar>?.none)) ?? "" }

        switch type {
        case typeCode("b"): return .bool(try read(Int32(0)) != 0)
        case typeCode("y"): return .number(Int(try read(UInt8(0))))
        case typeCode("n"): return .number(Int(try read(Int16(0))))
        case typeCode("q"): return .number(Int(try read(UInt16(0))))
        case typeCode("d"): return .double(try read(0.0))
        case typeCode("h"):
            // The message owns the descriptor, so it is duplicated.
            let borrowedDescriptor = try read(Int32(-1))
            return .descriptor(
                FileDescriptor(
                    owning: try systemCall("keep a descriptor") { fcntl(borrowedDescriptor, F_DUPFD_CLOEXEC, 3) }))
        case typeCode("i"): return .number(Int(try read(Int32(0))))
        case typeCode("u"): return .number(Int(try read(UInt32(0))))
        case typeCode("x"): return .number(Int(try read(Int64(0))))
        case typeCode("s"): return .string(try text())
        case typeCode("o"): return .object(try text())
        default:
            try checkBusResult(sd_bus_message_skip(handle, nil))
            return .absent
        }
    }
}
