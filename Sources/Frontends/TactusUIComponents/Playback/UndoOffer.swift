import TactusCore
import TactusServices

/// The text of the undo chip, which says what a tap on it undoes.
package struct UndoOffer {
    let title: Message
    /// The change that can be undone. Nil if `title` already says so.
    let caption: Message?

    /// Creates the offer to undo the change that `caption` describes.
    package init(caption: Message) {
        title = translatable("Undo")
        self.caption = caption
    }

    /// Creates the offer to undo a seek or a skip that started at `position` seconds.
    init(returningTo position: Double) {
        title = translatable("Back to \(position.clockTime)")
        caption = nil
    }

    package init(_ kind: UndoKind) {
        switch kind {
        case .previousQueue: self.init(caption: translatable("Queue replaced"))
        case .previousPosition: self.init(caption: translatable("Position changed"))
        case .removal: self.init(caption: translatable("Track removed"))
        case .clearing: self.init(caption: translatable("Queue cleared"))
        }
    }
}
