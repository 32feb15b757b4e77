import TactusCore

/// A D-Bus value of one of the types that Tactus exchanges with system services.
package enum DBusValue: Equatable, Sendable {
    case bool(Bool)
    /// An integer of any width when read. It is written as `u`.
    case number(Int)
    /// The cases from `int32` to `variant` are only sent, and never result from reading a message.
    case int32(Int32)
    case uint16(UInt16)
    case int64(Int64)
    case strings([String])
    indirect case variant(DBusValue)
    case double(Double)
    /// A Unix file descriptor. Only read.
    case descriptor(FileDescriptor)
    /// An empty `aay`. Only written.
    case emptyByteArrays
    case string(String)
    case object(String)
    case bytes([UInt8])
    /// An array or a structure. Only read.
    case list([DBusValue])
    /// A dictionary of any type when read. It is written as `a{sv}`.
    case dictionary([String: DBusValue])
    /// An `a{sa{sv}}`. Only written.
    case sections([String: [String: DBusValue]])
    /// A missing value, or one of an unsupported type.
    case absent

    package subscript(key: String) -> DBusValue { members[key] ?? .absent }

    package var members: [String: DBusValue] { if case .dictionary(let members) = self { members } else { [:] } }
    package var items: [DBusValue] { if case .list(let items) = self { items } else { [] } }
    package var bytes: [UInt8] { if case .bytes(let bytes) = self { bytes } else { [] } }
    package var isTrue: Bool { self == .bool(true) }
    package var descriptor: FileDescriptor? { if case .descriptor(let descriptor) = self { descriptor } else { nil } }
    package var number: Int { if case .number(let number) = self { number } else { 0 } }

    package var text: String {
        switch self {
        case .string(let text), .object(let text): text
        default: ""
        }
    }
}

extension FileDescriptor: Equatable {
    package static func == (left: FileDescriptor, right: FileDescriptor) -> Bool { left === right }
}
