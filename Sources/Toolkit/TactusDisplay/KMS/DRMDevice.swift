import CDRM
import Glibc
import TactusCore

/// An open DRM device.
final class DRMDevice {
    let node: String
    let file: FileDescriptor
    let driver: String

    init(node: String) throws(SystemError) {
        self.node = node
        file = try FileDescriptor(opening: Path(node), flags: O_RDWR | O_NONBLOCK)
        let version = drmGetVersion(file.raw)
        defer { drmFreeVersion(version) }
        driver = String(library: version?.pointee.name) ?? "unknown"
    }

    /// Returns the connectors, of which a render-only device has none. Without `probing`, it returns the kernel's
    /// cached state.
    func connectors(probing: Bool) -> [Connector] {
        resources { Array(from: $0.connectors, count: $0.count_connectors) }.compactMap { id in
            let found = probing ? drmModeGetConnector(file.raw, id) : drmModeGetConnectorCurrent(file.raw, id)
            defer { drmModeFreeConnector(found) }
            return found.flatMap { Connector($0, card: self) }
        }
    }

    /// The CRTC ids, in the order of the bits of an encoder's `possible_crtcs`.
    var crtcs: [UInt32] { resources { Array(from: $0.crtcs, count: $0.count_crtcs) } }

    /// Whether the hardware's native format is 16-bit, as on SPI panels, so that the kernel would convert any other.
    var prefersSixteenBits: Bool {
        var depth: UInt64 = 0
        return drmGetCap(file.raw, UInt64(DRM_CAP_DUMB_PREFERRED_DEPTH), &depth) == 0 && depth == 16
    }

    /// Acquires DRM master. Throws `EBUSY` if another process holds it.
    func becomeMaster() throws(SystemError) {
        guard drmIsMaster(file.raw) == 1 || drmSetMaster(file.raw) == 0 else {
            throw SystemError(EBUSY, "take \(node)")
        }
    }

    /// Throws if the libdrm `result` is negative. It is either -1 with `errno` set, or a negated error number.
    func check(_ result: Int32, _ action: @autoclosure () -> String) throws(SystemError) {
        guard result < 0 else { return }
        let code = result == -1 ? errno : -result
        throw SystemError(code, "\(action()) on \(node)")
    }

    private func resources(_ read: (drmModeRes) -> [UInt32]) -> [UInt32] {
        guard drmIsKMS(file.raw) == 1, let resources = drmModeGetResources(file.raw) else { return [] }
        defer { drmModeFreeResources(resources) }
        return read(resources.pointee)
    }
}

extension Array {
    /// Copies one of libdrm's counted arrays.
    init(from start: UnsafeMutablePointer<Element>?, count: some BinaryInteger) {
        self.init(UnsafeBufferPointer(start: start, count: start == nil ? 0 : Int(count)))
    }
}
