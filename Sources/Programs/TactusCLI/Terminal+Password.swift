import Glibc
import TactusCommandLine
import TactusCore

extension Terminal {
    /// Reads a password from the terminal without echo, or from standard input. Returns nil if the input is empty.
    static func readPassword() -> [UInt8]? {
        if FileDescriptor.standardInput.isTerminal, let input = getpass("Password: ") {
            return Path(cString: input).bytes
        }
        return readLine().map { Array($0.trimmingPrefix("\u{feff}").utf8) }
    }
}
