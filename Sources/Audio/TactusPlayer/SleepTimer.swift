import TactusCore

/// A countdown that fades the output over its last seconds and then emits `expirations`.
@MainActor final class SleepTimer {
    private static let maxFadeDuration = Duration.seconds(10)
    private static let fadeStep = Duration.milliseconds(50)

    let gainChanges = Signal<Void>()
    let expirations = Signal<Void>()

    private let clock: any Scheduler
    private var times: (fadeStart: Duration, end: Duration)?
    private var timer: Timer?

    init(clock: any Scheduler) { self.clock = clock }

    var timeLeft: Double? { times.map { max(0, ($0.end - clock.now).seconds) } }

    /// The fade's gain, from 1 down to 0 along the cubic volume curve.
    var gain: Double {
        guard let times, let timeLeft, clock.now > times.fadeStart else { return 1 }
        let fraction = timeLeft / (times.end - times.fadeStart).seconds
        return fraction * fraction * fraction
    }

    /// Starts the countdown, or cancels it if `delay` is `nil`.
    func set(_ delay: Duration?) {
        timer?.cancel()
        times = delay.map { max($0, Self.fadeStep) }.map {
            (fadeStart: clock.now + $0 - min($0 / 2, Self.maxFadeDuration), end: clock.now + $0)
        }
        if let times { timer = clock.schedule(at: times.fadeStart) { [weak self] in self?.tick() } }
        gainChanges.emit()
    }

    private func tick() {
        guard let times else { return }
        guard clock.now < times.end else {
            expirations.emit()
            return set(nil)
        }
        timer = clock.schedule(at: min(times.end, clock.now + Self.fadeStep)) { [weak self] in self?.tick() }
        gainChanges.emit()
    }
}
