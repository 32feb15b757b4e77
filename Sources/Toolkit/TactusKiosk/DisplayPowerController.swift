import TactusCore

/// The display's power state, which dims and then sleeps without input, and wakes on a touch or a key.
@MainActor @preconcurrency
public final class DisplayPowerController {
    /// A power state of the display.
    public enum State: String, Sendable {
        /// The backlight is at the configured brightness.
        case on
        /// The backlight is dimmed, but touches are still delivered.
        case dimmed
        /// Asleep with the backlight on. See ``Kiosk/Options/blanksWhenAsleep``.
        case resting
        /// Asleep and black, with the backlight off.
        case off
    }

    private static let dimming = 0.25
    private static let minBrightness = 0.001

    /// The current power state.
    public private(set) var state = State.on

    var options: Kiosk.Options {
        didSet {
            let timing = { (options: Kiosk.Options) in [options.dimAfter, options.sleepAfter] }
            if timing(options) != timing(oldValue) { restartIdleTimers() }
        }
    }

    private let scheduler: any Scheduler
    /// Emits each new state.
    package let changes = Signal<State>()
    private var timers: [Timer] = []
    private(set) var fingers: Set<Int> = []
    /// Whether touches are discarded, which lasts from the touch that wakes the display until the last finger lifts.
    private var isIgnoringTouches = false

    init(options: Kiosk.Options, scheduler: any Scheduler) {
        self.options = options
        self.scheduler = scheduler
        restartIdleTimers()
    }

    /// Whether the next touch will only wake the screen.
    public var isAsleep: Bool { state == .resting || state == .off }

    /// Enters the `on` state, and restarts the idle timers.
    public func wake() {
        enter(.on)
        restartIdleTimers()
    }

    /// Blanks the screen now, until the next touch or key.
    public func turnOff() {
        enter(.off)
        restartIdleTimers()
    }

    /// The backlight level for `state`, from 0 (off) to 1.
    var backlightLevel: Double {
        let full = options.brightness.isNaN ? 1 : options.brightness.clamped(to: Self.minBrightness...1)
        return state == .off
            ? 0 : state == .on || state == .resting && options.restsBrightly ? full : full * Self.dimming
    }

    /// Tracks the fingers that are down, and returns whether `event` is passed to the window.
    func shouldDeliver(_ event: TouchEvent) -> Bool {
        let isAdmitted = !isIgnoringTouches && !isAsleep
        switch event.phase {
        case .down:
            fingers.insert(event.finger)
            isIgnoringTouches = !isAdmitted
            wake()
        case .move: break
        case .up, .cancel:
            fingers.remove(event.finger)
            if fingers.isEmpty { isIgnoringTouches = false }
            restartIdleTimers()
        }
        return isAdmitted
    }

    private func enter(_ next: State) {
        guard next != state else { return }
        state = next
        changes.emit(next)
    }

    private func restartIdleTimers() {
        for timer in timers { timer.cancel() }
        timers = []
        guard fingers.isEmpty, !isAsleep else { return }
        after(options.dimAfter) { if $0.state == .on { $0.enter(.dimmed) } }
        after(options.sleepAfter) { $0.enter($0.options.blanksWhenAsleep ? .off : .resting) }
    }

    private func after(_ delay: Duration?, _ action: @escaping (DisplayPowerController) -> Void) {
        guard let delay, delay > .zero else { return }
        timers.append(scheduler.schedule(after: delay) { [weak self] in self.map(action) })
    }
}
