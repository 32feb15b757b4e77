import CSystem
import TactusCore

extension FileDescriptor {
    /// An `ioctl` that reads or fills in `argument`.
    func control<Argument: BitwiseCopyable>(
        _ request: Int32, _ argument: inout Argument, _ action: @autoclosure () -> String
    ) throws(SystemError) {
        try systemCall(action()) {
            withUnsafeMutablePointer(to: &argument) { tactus_ioctl(raw, UInt(request), $0) }
        }
    }

    func control(_ request: Int32, value: Int, _ action: @autoclosure () -> String) throws(SystemError) {
        try systemCall(action()) { tactus_ioctl_value(raw, UInt(request), value) }
    }
}
