import TactusLocalization
import TactusMedia
import TactusUI
import TactusUIComponents
import TactusWidgets

/// A row of the queue or the playlist editor, with a remove button and a drag handle.
final class QueueRow: ButtonRow {
    /// The view on which a `ReorderGestureRecognizer` drag starts.
    final class DragHandle: GlyphButton, Focusable {
        /// Called with the number of rows by which a key or a knob moves the entry.
        var onStep: (Int) -> Void = { _ in }
        var focusAction: FocusAction? { .adjust(.order, step: onStep) }
    }

    let removeButton = GlyphButton(.close, color: Theme.dimText).accessibilityLabel(tr("Remove"))
    let dragHandle = DragHandle(.grip, color: Theme.dimText).accessibilityLabel(tr("Reorder"))

    var isEditable = true {
        didSet { if isEditable != oldValue { buttons = isEditable ? [removeButton, dragHandle] : [] } }
    }

    init(thumbnails: ThumbnailCache) {
        super.init(thumbnails: thumbnails)
        buttons = [removeButton, dragHandle]
    }

    func show(_ track: Track, at index: Int, isCurrent: Bool, neighbours: [String?] = []) {
        var content = CellContent(queued: track)
        content.isCurrent = isCurrent
        content.distinguish(from: neighbours)
        row.content = content
        row.id = "entry.\(index)"
        removeButton.id = "entry.\(index).remove"
        dragHandle.id = "entry.\(index).grip"
    }

    /// Hides the remove button in a narrow row. The context menu has the same action.
    override func updateProperties() {
        super.updateProperties()
        let minTextWidth = 240.0
        removeButton.isHidden = metrics.size.width - 2 * (style.edge + style.bar) < minTextWidth
    }
}
