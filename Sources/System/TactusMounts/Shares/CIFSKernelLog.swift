import Glibc
import TactusCore
import TactusHost

/// A reader of the SMB client's session setup errors in the kernel log.
///
/// After a reconnect, the kernel retries a rejected login every 2 s and returns `EHOSTDOWN` to callers, as it does for
/// a server that is off. Only the log distinguishes the two.
struct CIFSKernelLog {
    /// The substrings that identify a session setup error, whose wording differs between kernel versions.
    private static let sessionSetupMessages = ["Send error in SessSetup", "failed to create a new SMB session"]
    private static let kindsByErrorCode: [Int32: ShareError.Kind] = [
        EACCES: .loginRejected, EKEYEXPIRED: .passwordExpired, EKEYREVOKED: .accountDisabled,
    ]

    let descriptor: FileDescriptor

    /// Opens the log at its end.
    init(on machine: Machine) throws {
        descriptor = try FileDescriptor(opening: machine.resolve("/dev/kmsg"), flags: O_RDONLY | O_NONBLOCK)
        lseek(descriptor.raw, 0, SEEK_END)
    }

    /// Consumes all new records, and returns the last login failure for `host` or `host`.local among them.
    func readLoginFailure(host: String) -> ShareError? {
        var failure: ShareError?
        var buffer = [UInt8](repeating: 0, count: 8192)
        while true {
            let byteCount = read(descriptor.raw, &buffer, 8192)
            // EPIPE: the ring buffer overwrote unread records.
            if byteCount < 0, errno == EPIPE { continue }
            guard byteCount > 0 else { return failure }
            for record in String(decoding: buffer[..<byteCount], as: UTF8.self).split(separator: "\n") {
                failure = Self.parseLoginFailure(record: record, host: host) ?? failure
            }
        }
    }

    private static func parseLoginFailure(record: Substring, host: String) -> ShareError? {
        // /dev/kmsg escapes a backslash as `\x5c`.
        let serverNames = [host, host + ".local"].map { "\\x5c\\x5c\($0.lowercased()) " }
        guard sessionSetupMessages.contains(where: { record.contains($0) }),
            serverNames.contains(where: { record.lowercased().contains($0) }),
            let errorCode = record.split(separator: " -").last.flatMap({ Int32($0) })
        else { return nil }
        return kindsByErrorCode[errorCode].map { ShareError($0) }
    }
}
