import TactusCore
import TactusUI
import TactusUIComponents

/// A recogniser that drags a `QueueRow` by its handle. The other rows move aside, and the list scrolls when the touch
/// nears an edge. The model changes only in `onDrop`.
final class ReorderGestureRecognizer: GestureRecognizer {
    private static let scrollInterval = Duration.milliseconds(16)

    /// The copy of the row that follows the touch. The page adds it in front of the list.
    let draggedRow: QueueRow
    var onDrop: (_ from: Int, _ to: Int) -> Void = { _, _ in }

    private struct Drag {
        let touch: Touch
        let source: Int
        var destination: Int
        /// The vertical offset from the touch to the top of the row.
        let touchOffset: Double
        /// The number of consecutive auto-scroll steps. The speed increases with it, for long lists.
        var ticksScrolled = 0.0
    }

    private unowned let list: ListView<QueueRow>
    private var drag: Drag?
    private let scrollTimer = Countdown()

    init(list: ListView<QueueRow>, draggedRow: QueueRow) {
        self.list = list
        self.draggedRow = draggedRow.hidden()
        super.init()
        draggedRow.isInteractive = false
        draggedRow.row.id = "lifted"
        for (button, name) in zip(draggedRow.buttons, ["remove", "grip"]) { button.id = "lifted." + name }
        list.addGestureRecognizer(self)
    }

    /// Returns the index of the entry that is displayed at `rowIndex` during the drag.
    func index(shownAt rowIndex: Int) -> Int {
        guard let drag else { return rowIndex }
        if rowIndex == drag.destination { return drag.source }
        let indexWithoutGap = rowIndex > drag.destination ? rowIndex - 1 : rowIndex
        return indexWithoutGap >= drag.source ? indexWithoutGap + 1 : indexWithoutGap
    }

    /// Whether `rowIndex` is the empty row where the dragged entry would be dropped.
    func isGap(_ rowIndex: Int) -> Bool { rowIndex == drag?.destination }

    func cancelDrag() {
        guard drag.take() != nil else { return }
        scrollTimer.cancel()
        draggedRow.isHidden = true
        list.reload()
    }

    override func shouldReceive(_ touch: Touch) -> Bool { drag != nil || touch.view is QueueRow.DragHandle }

    override func touchBegan(_ touch: Touch) {
        touch.claim(for: self)  // Other touches are ignored during a drag.
        guard drag == nil, let row = touch.view.superview as? QueueRow else { return }
        let top = row.frame.y - list.position
        let index = list.item(atY: top + row.frame.height / 2)
        drag = Drag(touch: touch, source: index, destination: index, touchOffset: top - touch.location(in: list).y)
        draggedRow.row.content = row.row.content
        draggedRow.row.showsMenuButton = row.row.showsMenuButton
        draggedRow.frame = Rect(origin: list.frame.origin + Point(x: row.frame.x, y: 0), size: row.frame.size)
        draggedRow.background(
            list.theme.colors.raisedBackground.mixed(with: list.theme.colors.text, by: 0.08),
            shape: .squircle(radius: list.style.inset))
        draggedRow.isHidden = false
        list.reload()
        updateDrag()
    }

    override func touchMoved(_ touch: Touch) { if touch === drag?.touch { updateDrag() } }
    override func touchCancelled(_ touch: Touch) { if touch === drag?.touch { cancelDrag() } }

    override func touchEnded(_ touch: Touch) {
        guard let drag, touch === drag.touch else { return }
        cancelDrag()
        if drag.destination != drag.source { onDrop(drag.source, drag.destination) }
    }

    private func updateDrag() {
        guard let drag else { return }
        let top = drag.touch.location(in: list).y + drag.touchOffset
        draggedRow.offset.y = top.clamped(to: 0...max(0, list.frame.height - draggedRow.frame.height))
        guard drag.touch.hasExceededSlop else { return }
        let destination = list.item(atY: draggedRow.offset.y + draggedRow.frame.height / 2)
        if destination != drag.destination { list.reload() }
        self.drag?.destination = destination

        let overshoot = top - draggedRow.offset.y
        if overshoot == 0 { self.drag?.ticksScrolled = 0 }
        guard overshoot != 0, !scrollTimer.isRunning else { return }
        scrollTimer.start(Self.scrollInterval, on: list.window?.scheduler) { [weak self] in self?.scroll(by: overshoot)
        }
    }

    private func scroll(by overshoot: Double) {
        let before = list.position
        drag?.ticksScrolled += 1
        let speed = 0.2 + (drag?.ticksScrolled ?? 0) / 200
        list.scroll(to: before + overshoot.clamped(to: -40...40) * speed)
        if list.position != before { updateDrag() }
    }
}
