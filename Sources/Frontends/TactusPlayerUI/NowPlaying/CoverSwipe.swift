import TactusCore
import TactusUI

extension ArtworkView {
    /// Adds a horizontal swipe gesture that moves the cover, and is enabled while `isPossible` returns true. A
    /// completed swipe calls `skip` with its direction: `.left` or `.right`.
    func addSwipeGesture(when isPossible: @escaping () -> Bool, skip: @escaping (Rect.Edge) -> Void) {
        let pan = PanGestureRecognizer(axis: .horizontal) { [unowned self] phase, pan in
            switch phase {
            case .began:
                stopAnimating(\.dragFraction)
            case .moved:
                if window?.allowsMotion == true { dragFraction = (pan.translation.x / frame.width).clamped(to: -1...1) }
            case .ended, .cancelled:
                let edge = [Rect.Edge.left, .right].first { pan.hasSwiped(toward: $0, over: frame.width) }
                if let edge, phase == .ended, isPossible() { skip(edge) }
                animate(\.dragFraction, to: 0, over: dragFraction == 0 ? .zero : Transition.duration, curve: .easeOut)
            }
        }
        pan.accepts = { _ in isPossible() }
        pictures.addGestureRecognizer(pan)
    }
}
