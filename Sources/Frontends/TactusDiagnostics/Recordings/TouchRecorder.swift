import Glibc
import TactusCore
import TactusInput
import TactusUdev

/// A recorder of one input device's raw events in the evemu format. It does not grab the device from the kiosk.
package struct TouchRecorder {
    package let node: String
    private let device: EvdevDevice

    /// Opens the device at `requestedNode`, or else the first touchscreen, or else the first device with absolute axes.
    package init(node requestedNode: String?) throws(TactusError) {
        let candidates = Udev().inputDevices.filter(\.hasPosition)
        let best = candidates.first { $0.property("ID_INPUT_TOUCHSCREEN") != nil } ?? candidates.first
        guard let node = requestedNode ?? best?.node else {
            throw TactusError("there is no touch device to record. See 'tactus doctor'.")
        }
        self.node = node
        do {
            device = try EvdevDevice(node: node)
        } catch {
            throw TactusError(
                "\(error)",
                advice: error.isDenied ? "Use sudo, or join the input group." : "'tactus devices' lists them.")
        }
    }

    /// Writes events to `output` until `limit` passes, a signal arrives or the device is removed. Returns their count.
    package func record(to output: FileDescriptor, limit: Duration?) throws -> Int {
        func write(_ lines: [String]) throws { try output.write(Array(lines.map { $0 + "\n" }.joined().utf8)) }
        let loop = try EventLoop()
        var start: Duration?
        var count = 0
        var writeError: (any Error)?
        let signals = try loop.watch(signals: [SIGINT, SIGTERM]) { _ in loop.stop() }
        let watch = try loop.watch(device.file) { _ in
            guard var events = try? device.read() else { return loop.stop() }
            start = start ?? events.first?.time
            for index in events.indices { events[index].time = max(.zero, events[index].time - (start ?? .zero)) }
            count += events.count
            do { try write(events.map(Recording.line)) } catch { writeError = error }
            if writeError != nil { loop.stop() }
        }
        try write(Recording.header(for: device.description))
        if let limit { loop.schedule(after: limit, loop.stop) }
        withExtendedLifetime((signals, watch)) { loop.run() }
        if let writeError { throw writeError }
        return count
    }
}
