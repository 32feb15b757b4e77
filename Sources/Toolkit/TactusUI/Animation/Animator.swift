import TactusCore

/// The runner of a window's animations. Each value is a function of the clock and each end is a timer, so neither needs
/// a frame.
@MainActor
final class Animator {
    private struct Animation {
        let view: View
        let property: AnyKeyPath
        let start: Duration
        let end: Timer
        let apply: (_ time: Double) -> Void
        let finish: () -> Void
        /// Cancels `end` if the animator is deallocated first.
        let cancellation: Subscription

        func advance(to now: Duration) { apply(min(1, (now - start) / (end.deadline - start))) }
    }

    private let scheduler: any Scheduler
    private var running: [Animation] = []

    init(scheduler: any Scheduler) { self.scheduler = scheduler }

    var isAnimating: Bool { !running.isEmpty }

    func advance() {
        guard isAnimating else { return }
        let now = scheduler.now
        for animation in running where animation.end.isPending { animation.advance(to: now) }
    }

    func start(
        _ property: AnyKeyPath, of view: View, over duration: Duration, apply: @escaping (Double) -> Void,
        completion: (() -> Void)?
    ) {
        let start = scheduler.now
        let finish: () -> Void = {
            apply(1)
            completion?()
        }
        let end = scheduler.schedule(at: start + duration) { [weak self] in
            self?.remove(property, of: view)
            finish()
        }
        running.append(
            Animation(
                view: view, property: property, start: start, end: end, apply: apply, finish: finish,
                cancellation: Subscription(onCancel: end.cancel)))
    }

    /// Stops the animation of `property` at its current value, without calling its completion.
    func stop(_ property: AnyKeyPath, of view: View) {
        guard let animation = remove(property, of: view) else { return }
        animation.end.cancel()
        animation.advance(to: scheduler.now)
    }

    /// Sets the animations of `view` to their final values, when it leaves the window.
    func finishAnimations(of view: View) {
        while let animation = running.first(where: { $0.view === view }) {
            remove(animation.property, of: view)
            animation.end.cancel()
            animation.finish()
        }
    }

    @discardableResult
    private func remove(_ property: AnyKeyPath, of view: View) -> Animation? {
        running.firstIndex { $0.view === view && $0.property == property }.map { running.remove(at: $0) }
    }
}

/// A conformance that gives each view its animation methods, with key paths of its own type.
@MainActor @preconcurrency
public protocol Animatable: AnyObject {}

extension View: Animatable {}

extension Animatable where Self: View {
    /// Animates `property` from its current value to `target`. An earlier animation of it stops without completing.
    /// Outside a window, or with no duration, the change and the completion happen at once.
    public func animate(
        _ property: ReferenceWritableKeyPath<Self, Double>, to target: Double, over duration: Duration,
        curve: Curve = .easeInOut, completion: (() -> Void)? = nil
    ) {
        stopAnimating(property)
        guard let window, duration > .zero else {
            self[keyPath: property] = target
            completion?()
            return
        }
        let origin = self[keyPath: property]
        window.animator.start(
            property, of: self, over: duration,
            apply: { self[keyPath: property] = $0 < 1 ? origin + (target - origin) * curve.progress($0) : target },
            completion: completion)
        window.setNeedsFrame()
    }

    /// Stops the animation of `property` at its current value, without calling its completion.
    public func stopAnimating(_ property: ReferenceWritableKeyPath<Self, Double>) {
        window?.animator.stop(property, of: self)
    }
}

extension View {
    /// Unhides the view and animates `alpha` to 1 over `duration`, starting from 0 if it was hidden.
    public func fadeIn(over duration: Duration = .zero) {
        stopAnimating(\.alpha)
        if isHidden { alpha = 0 }
        isHidden = false
        animate(\.alpha, to: 1, over: duration, curve: .easeOut)
    }

    /// Fades the view and then hides it, unless ``fadeIn(over:)`` comes first.
    public func fadeOut(over duration: Duration, completion: (() -> Void)? = nil) {
        animate(\.alpha, to: 0, over: isHidden ? .zero : duration) { [self] in
            isHidden = true
            completion?()
        }
    }
}
