import Glibc

/// A failed system call, such as "cannot open /x: No such file or directory".
package struct SystemError: UserFacingError, Equatable {
    /// The value of `errno`.
    package let errorNumber: Int32
    /// The operation that failed, such as "open /x".
    package let action: String

    package init(_ errorNumber: Int32, _ action: String) {
        self.errorNumber = errorNumber
        self.action = action
    }

    /// The C library's text for `errorNumber`.
    package var reason: Message { Message(key: String(cString: strerror(errorNumber))) }
    package var message: Message { translatable("cannot \(action): \(reason)") }
    package var code: ErrorCode { isMissing ? .notFound : isDenied ? .permissionDenied : .failed }
    package var isMissing: Bool { errorNumber == ENOENT }
    package var isDenied: Bool { errorNumber == EACCES || errorNumber == EPERM }
    package var wouldBlock: Bool { errorNumber == EAGAIN }
}

/// The C library's texts for the errors that most often reach the screen. They are listed only to be translated.
private let commonReasons: [Message] = [
    translatable("No such file or directory"), translatable("Permission denied"),
    translatable("No space left on device"), translatable("Read-only file system"), translatable("Input/output error"),
    translatable("Device or resource busy"), translatable("Connection refused"), translatable("Connection timed out"),
    translatable("Network is unreachable"),
]

/// Runs `call`, which returns -1 and sets `errno` on failure, and repeats it after `EINTR`.
///
/// - Parameter action: The operation, for the error message: "open /x".
@discardableResult
package func systemCall<Value: SignedInteger>(
    _ action: @autoclosure () -> String, _ call: () -> Value
) throws(SystemError) -> Value {
    while true {
        let value = call()
        if value != -1 { return value }
        let errorNumber = errno
        if errorNumber != EINTR { throw SystemError(errorNumber, action()) }
    }
}
