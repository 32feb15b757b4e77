import CEvdev
import TactusCore
import TactusUdev

/// The reader of rotary encoders, which libinput ignores because they have only one axis. Each step becomes a key
/// press.
package final class Knobs {
    private let loop: EventLoop
    private let handler: (Key) -> Void
    private var monitor: UdevMonitor?
    private var watches: [String: Subscription] = [:]

    package init(loop: EventLoop, handler: @escaping (Key) -> Void) throws(SystemError) {
        self.loop = loop
        self.handler = handler
        monitor = try UdevMonitor(subsystems: ["input"], loop: loop) { [weak self] in
            if $0.action == "add" { self?.open($0) }
        }
        for device in Udev().inputDevices { open(device) }
    }

    private func open(_ found: UdevDevice) {
        guard found.isKnob, let node = found.node else { return }
        do {
            let device = try EvdevDevice(node: node)
            var knob = Knob(axis: device.description.axes.first.map { ($0.value, device.value(ofAxis: $0.key)) })
            watches[node] = try loop.watch(device.file) { [weak self] _ in
                guard let self else { return }
                let events = try? device.read()
                if events == nil { watches[node] = nil }
                for event in events ?? [] { knob.keys(for: event).forEach(handler) }
            }
            Log.info("input: \(found.inputName) (\(node)): knob")
        } catch {
            Log.warning("input: the knob \(found.inputName) is not used: \(error)")
        }
    }
}

/// The state of one encoder, which reports either relative movement or an absolute position.
struct Knob {
    /// The most steps taken from one event, so that a spurious value cannot change the volume much.
    private static let maxStepCount = 5

    var axis: (range: DeviceDescription.Axis, position: Int32)?

    mutating func keys(for event: RawEvent) -> [Key] {
        var steps = event.type == EV_REL ? Int(event.value) : 0
        if event.type == EV_ABS, let (range, position) = axis {
            axis = (range, event.value)
            steps = Int(event.value) - Int(position)
            // A change of more than half the axis range is a wraparound, and counts as one step the other way.
            if abs(steps) > max(1, (Int(range.maximum) - Int(range.minimum)) / 2) { steps = -steps.signum() }
        }
        return Array(repeating: steps > 0 ? .volumeUp : .volumeDown, count: min(abs(steps), Self.maxStepCount))
    }
}
