import Glibc
import TactusCore

/// The owner of the open display, which follows hotplug events and virtual terminal switches.
package final class DisplayFinder {
    /// The reason that no display is open.
    package struct Absence: Equatable, Sendable {
        package static let switchedAway = Absence(reason: "another console is showing", isOthersTurn: true)

        package let reason: String
        /// Whether another program or virtual terminal owns the display, in which case the kiosk ignores input.
        package let isOthersTurn: Bool
    }

    /// The polling interval while there is no display. Some connectors send no hotplug event, and none reports that
    /// another DRM master has exited.
    private static let retryInterval = Duration.seconds(1)

    package private(set) var display: (any Display)?
    package private(set) var absence: Absence?
    package private(set) var console: Console?
    /// Called when `display` or `absence` changes. A new display needs a full frame.
    package var onChange: () -> Void = {}
    package var choice: DisplayChoice { didSet { if choice != oldValue { search() } } }

    private let hardware: any DisplayHardware
    private let scheduler: any Scheduler
    private let takeConsole: () -> Console?
    private var retry: Timer?

    /// Creates a finder. It opens no display until `search()` is called.
    package init(
        _ choice: DisplayChoice, hardware: any DisplayHardware, scheduler: any Scheduler,
        takeConsole: @escaping () -> Console? = { nil }
    ) {
        self.choice = choice
        self.hardware = hardware
        self.scheduler = scheduler
        self.takeConsole = takeConsole
        // Debounces by 50 ms, because one hotplugged device sends a burst of udev events.
        hardware.onChange = { [weak self] in self?.search(after: .milliseconds(50)) }
    }

    deinit { close() }

    package func search() {
        retry?.cancel()
        if case .memory(let size) = choice {
            guard display?.output != .memory(size) else { return }
            display = nil
            console = nil
            return use(MemoryDisplay(.memory(size)))
        }
        guard console?.isShowing != false else { return lose(.switchedAway) }

        var (outputs, errors) = hardware.probe(choice)
        for output in choice.ranking(outputs) {
            if let display, output == display.output, !output.hasBadLink { return display.outputsChanged() }
            display = nil
            do {
                return use(try hardware.open(output))
            } catch {
                errors.insert(error, at: 0)
            }
        }
        let reason = errors.first.map(Self.advice) ?? missing(among: outputs)
        lose(Absence(reason: reason, isOthersTurn: errors.first?.errorNumber == EBUSY))
    }

    /// Closes a display that rejected a frame with `error`, and searches again after `retryInterval`.
    package func displayFailed(_ error: SystemError) { lose(Absence(reason: error.description, isOthersTurn: false)) }

    /// Releases the display, then the console.
    package func close() {
        retry?.cancel()
        hardware.onChange = {}
        display = nil
        console = nil
    }

    private func search(after delay: Duration) {
        retry?.cancel()
        retry = scheduler.schedule(after: delay) { [weak self] in self?.search() }
    }

    private func use(_ found: any Display) {
        if console == nil, !choice.isMemory {
            console = takeConsole()
            console?.onSwitch = { [weak self] in self?.search() }
        }
        display = found
        absence = nil
        let size = found.output.pixels
        Log.info("display: \(found.output), \(size.width)×\(size.height), \(found.method)")
        onChange()
    }

    private func lose(_ latest: Absence) {
        display = nil
        search(after: Self.retryInterval)
        guard latest != absence else { return }
        absence = latest
        Log.warning("no display: \(latest.reason)")
        onChange()
    }

    private func missing(among outputs: [DisplayOutput]) -> String {
        if !outputs.isEmpty { return "nothing is connected to " + outputs.map(\.description).joined(separator: " or ") }
        return choice == .automatic
            ? "no display device was found" : "\(choice) is not a display that is present; 'tactus devices' lists them"
    }

    private static func advice(for error: SystemError) -> String {
        if error.errorNumber == EBUSY { return "another program holds the display" }
        return error.isDenied ? "\(error); join the video group" : error.description
    }
}
