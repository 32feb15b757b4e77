/// An interactive, cancellable swipe from a view's leading edge, which navigates back one page.
@MainActor @preconcurrency
public final class BackSwipe {
    /// The result of navigating back: its transition, and a closure that reverts it.
    public struct Step {
        let transition: Transition?
        let undo: () -> Void

        /// Creates a step. If the swipe is cancelled, `undo` must restore the page without a transition.
        public init(_ transition: Transition?, undo: @escaping () -> Void) {
            self.transition = transition
            self.undo = undo
        }
    }

    /// The width of the edge in which a swipe can begin, in millimetres.
    private static let edgeWidth = 6.0

    /// Returns whether there is a page to go back to. It is called when a finger lands on the edge.
    public var isPossible: () -> Bool = { true }

    private let goBack: () -> Step?
    private var step: Step?

    /// Adds the swipe to `view`, which must stay in the window as pages change. The caller must retain the swipe.
    public init(on view: View, goBack: @escaping () -> Step?) {
        self.goBack = goBack
        let pan = PanGestureRecognizer(axis: .horizontal) { [weak self] in self?.handlePan($1, in: $0) }
        pan.accepts = { [weak self, unowned view] touch in
            // Controls other than buttons, such as sliders and the keyboard, handle drags themselves.
            let slides = touch.view.isControl && !(touch.view is Button)
            let isOnEdge = touch.location(in: view).x <= view.metrics.points(millimetres: Self.edgeWidth)
            return isOnEdge && !slides && self?.isPossible() == true
        }
        view.addGestureRecognizer(pan)
        pan.receivesTouchesFirst = true
    }

    private func handlePan(_ pan: PanGestureRecognizer, in phase: PanGestureRecognizer.Phase) {
        guard let view = pan.view else { return }
        switch phase {
        case .began: break
        case .moved:
            if step == nil, pan.translation.x > 0, view.window?.allowsMotion == true { step = goBack() }
            step?.transition?.hold(at: pan.translation.x / view.frame.width)
        case .ended where pan.hasSwiped(toward: .right, over: view.frame.width):
            (step.take() ?? goBack())?.transition?.finish()
        case .ended, .cancelled:
            if let step = step.take() { step.transition?.reverse(then: step.undo) }
        }
    }
}
