import TactusGraphics

/// An animation from a view's previous content to its current content.
///
/// Only the drawing is animated: the views have their final frames from the start, and the old content is a snapshot.
/// Input is therefore never delayed. A touch-down ends the transition, and hits the new content.
@MainActor @preconcurrency
public final class Transition {
    /// The default duration of a whole transition.
    public nonisolated static let duration = Duration.milliseconds(240)

    /// The progress, from 0 (the old content) to 1 (the new).
    public fileprivate(set) var progress = 0.0 { didSet { view?.window?.setNeedsFrame() } }
    /// Whether the transition is interactive, with `progress` set by `hold(at:)`.
    private(set) var isHeld = false

    private weak var view: View?
    private let fullDuration: Duration
    private var effect: Effect
    private var onEnd: (() -> Void)?

    fileprivate init(of view: View, effect: Effect, duration: Duration, onEnd: (() -> Void)?) {
        fullDuration = duration
        self.view = view
        self.effect = effect
        self.onEnd = onEnd
    }

    /// Pauses the transition at `progress`, to track a gesture, until ``finish()`` or ``reverse(then:)``.
    public func hold(at progress: Double) {
        guard let view, view.transition === self else { return }
        view.stopAnimating(\.transitionProgress)
        isHeld = true
        self.progress = progress.clampedToUnit
    }

    /// Resumes the transition, and runs it to its end.
    public func finish() { run(to: 1) }

    /// Animates `progress` back to 0, and then calls `undo`, which must restore the old views.
    public func reverse(then undo: @escaping () -> Void) {
        // If a later change has superseded this transition, that change is not undone.
        guard view?.transition === self else { return }
        onEnd = undo
        run(to: 0)
    }

    /// Ends the transition immediately, in its current direction, and calls `onEnd`.
    func end() {
        guard let view, view.transition === self else { return }
        view.stopAnimating(\.transitionProgress)
        view.transition = nil
        view.window?.setNeedsFrame()
        onEnd.take()?()
    }

    func apply(to layers: ArraySlice<Layer>, at placement: Placement) -> [Layer] {
        effect.apply(to: Array(layers), at: placement, progress: progress)
    }

    private func run(to target: Double) {
        guard let view, view.transition === self else { return }
        isHeld = false
        let duration = fullDuration * max(0.3, abs(target - progress))
        view.animate(\.transitionProgress, to: target, over: duration, curve: .easeOut) { [weak self] in self?.end() }
    }
}

extension View {
    /// Applies `changes` at once and animates the result in `style`. If `changes` is nil, the view itself animates in.
    ///
    /// - Returns: Nil outside a window, or where ``Window/allowsMotion`` is off.
    @discardableResult
    public func transition(
        _ style: Transition.Style, over duration: Duration = Transition.duration, changes: (() -> Void)? = nil
    ) -> Transition? {
        let old = changes == nil || window?.allowsMotion != true ? [] : still()
        transition?.end()
        changes?()
        return begin(style, from: old, over: duration)
    }

    /// Animates the view out in `style`, using a snapshot in a window overlay. Call it immediately before the view is
    /// removed.
    public func depart(_ style: Transition.Style) {
        guard let window, window.allowsMotion else { return }
        let old = still()
        let ghost = View()
        ghost.isInteractive = false
        window.addOverlay(ghost)
        _ = ghost.begin(style, from: old, over: Transition.duration) { ghost.removeFromSuperview() }
    }

    fileprivate var transitionProgress: Double {
        get { transition?.progress ?? 1 }
        set { transition?.progress = newValue }
    }

    private func still() -> [Layer] {
        guard let window else { return [] }
        window.settle()
        var layers: [Layer] = []
        addAsShown(to: &layers, at: placement, in: window)
        return layers
    }

    private func begin(
        _ style: Transition.Style, from old: [Layer], over duration: Duration, onEnd: (() -> Void)? = nil
    ) -> Transition? {
        guard let window, window.allowsMotion else { return nil }
        let transition = Transition(
            of: self, effect: Transition.Effect(style, from: old, metrics: metrics), duration: duration, onEnd: onEnd)
        self.transition = transition
        transition.finish()
        return transition
    }
}

extension Window {
    /// Ends every transition immediately, except one that a gesture has paused with ``Transition/hold(at:)``.
    public func endTransitions() {
        for transition in transitions where !transition.isHeld { transition.end() }
    }

    var transitions: [Transition] { stage.descendants.compactMap(\.transition) }
}
