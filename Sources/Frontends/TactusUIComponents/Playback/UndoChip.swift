import TactusCore
import TactusGraphics
import TactusLocalization

/// The chip that displays an `UndoController`'s offer. A tap on it undoes the command.
package final class UndoChip: Chip {
    /// Whether another view covers the chip's position, which hides the chip.
    package var isCovered = false { didSet { if isCovered != oldValue { refresh() } } }

    private let undo: UndoController
    private var placement: (area: Rect, maxY: Double) = (.zero, 0)
    private var subscription: Subscription?

    package init(_ undo: UndoController) {
        self.undo = undo
        super.init { undo.performUndo() }
        accessibility {
            $0.label = undo.offer?.title.localized
            $0.value = undo.offer?.caption?.localized
        }
    }

    package override func windowDidChange() {
        subscription = window == nil ? nil : undo.changes.observe { [weak self] in self?.refresh() }
        refresh()
    }

    package override func updateProperties() { refresh() }

    package override func layOut(on area: Rect, above maxY: Double) {
        placement = (area, maxY)
        super.layOut(on: area, above: maxY)
    }

    private func refresh() {
        isHidden = undo.offer == nil || isCovered
        guard let offer = undo.offer, window != nil else { return }
        let fullTexts = [Icon.undo, nil].map {
            Content(icon: $0, title: offer.title.localized, caption: offer.caption?.localized)
        }
        candidates = fullTexts + [Content(icon: .undo, title: tr("Undo")), Content(icon: .undo)]
        layOut(on: placement.area, above: placement.maxY)
    }
}
