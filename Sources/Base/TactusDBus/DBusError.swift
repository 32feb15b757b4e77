import CSystemd
import TactusCore

/// Returns the `result` of an sd-bus function, or throws if it is a negative `errno`.
@discardableResult
func checkBusResult(_ result: Int32) throws(SystemError) -> Int32 {
    guard result >= 0 else { throw SystemError(-result, "use D-Bus") }
    return result
}

/// An error reply to a D-Bus method call.
package struct DBusError: UserFacingError {
    static let disconnected = DBusError(name: "org.freedesktop.DBus.Error.Disconnected", text: "D-Bus is not running")
    static let timedOut = DBusError(name: "org.freedesktop.DBus.Error.NoReply", text: "there was no answer")

    /// The error name, such as `org.freedesktop.DBus.Error.AccessDenied`.
    package let name: String
    /// The service's own description, which may be empty.
    package let text: String

    package init(name: String, text: String) {
        self.name = name
        self.text = text
    }

    init(_ error: sd_bus_error) {
        self.init(name: String(library: error.name) ?? "", text: String(library: error.message) ?? "")
    }

    package var message: Message { Message(verbatim: text.isEmpty ? name : text.printable) }
}
