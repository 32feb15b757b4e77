import TactusCore

/// The dispatcher of each touch to the view that it began on, and to the recognisers of that view and its ancestors.
@MainActor
final class TouchRouter {
    private var active: [Int: Touch] = [:]

    func begin(_ touch: Touch, finger: Int) {
        active[finger] = touch
        let recognizers = touch.view.selfAndAncestors.flatMap(\.gestureRecognizers).filter {
            $0.isEnabled && $0.shouldReceive(touch) && $0.accepts(touch)
        }
        touch.interactions = touch.view.selfAndAncestors.map(\.interactions) + recognizers.map(\.interactions)
        for interactions in touch.interactions { interactions.begin() }

        // Recognisers are notified first, so that a moving list can claim the touch before a row is highlighted.
        touch.responders = recognizers.filter(\.receivesTouchesFirst) + recognizers.filter { !$0.receivesTouchesFirst }
        touch.notifyResponders { $0.touchBegan(touch) }
        guard active[finger] === touch, !touch.isClaimed else { return }
        touch.responders.append(touch.view)
        touch.view.touchBegan(touch)
    }

    func move(finger: Int, to position: Point, time: Duration) {
        guard let touch = active[finger], touch.position != position else { return }
        touch.move(to: position, time: time)
        touch.notifyResponders { $0.touchMoved(touch) }
    }

    func end(finger: Int, at position: Point, time: Duration) {
        move(finger: finger, to: position, time: time)
        active[finger]?.move(to: position, time: time)
        finish(finger) { $0.touchEnded($1) }
    }

    func cancel(finger: Int) { finish(finger) { $0.touchCancelled($1) } }

    /// Cancels the touches on `view` and its descendants. A touch that an ancestor's recogniser has claimed continues,
    /// so that a list can remove the row under a scrolling finger.
    func cancel(in view: View) {
        for (finger, touch) in active.sorted(by: { $0.key < $1.key }) {
            let holder = (touch.isClaimed ? (touch.responders.first as? GestureRecognizer)?.view : nil) ?? touch.view
            if holder.isDescendant(of: view) { cancel(finger: finger) }
        }
    }

    func cancelAll() {
        for finger in active.keys.sorted() { cancel(finger: finger) }
    }

    private func finish(_ finger: Int, _ deliver: (any TouchResponder, Touch) -> Void) {
        guard let touch = active.removeValue(forKey: finger) else { return }
        while !touch.responders.isEmpty { deliver(touch.responders.removeFirst(), touch) }
        for interactions in touch.interactions { interactions.end() }
    }
}
