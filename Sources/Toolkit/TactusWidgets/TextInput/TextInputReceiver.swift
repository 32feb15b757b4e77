import TactusCore
import TactusUI

/// A view that takes the text of a hardware keyboard while no other view covers it.
@MainActor
package protocol TextInputReceiver: View {
    func receive(_ key: KeyboardKey)
    /// Moves the caret by `offset` characters to the right, if the view has one.
    func moveCaret(by offset: Int)
}

extension TextInputReceiver {
    package func moveCaret(by offset: Int) {}
}

extension Window {
    /// Returns the frontmost receiver that has a control which a touch could reach.
    package func findTextInputReceiver() -> (any TextInputReceiver)? {
        settle()
        return stage.descendants.compactMap { $0 as? any TextInputReceiver }.last { receiver in
            ([receiver] + receiver.descendants).contains { view in
                view.isControl && hitTest(Rect(metrics.pixels(view.frameInWindow)).center) === view
            }
        }
    }
}
