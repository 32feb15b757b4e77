import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusPlayerAPI
import TactusUI
import TactusUIComponents

/// The list of the queue's next tracks, which a large screen shows beside the cover. A tap on a row plays it.
final class UpNextView: Stack {
    private static let rowHeight = 48.0

    private let context: ScreenContext
    private let list: ListView<Row>
    /// The position in the play order of the first row, and the versions of the queue that the rows show.
    private var displayed: (firstOrderIndex: Int, queueVersion: Int, orderVersion: Int) = (0, -1, -1)

    init(context: ScreenContext) {
        self.context = context
        list = ListView { [thumbnails = context.thumbnails] in Row(thumbnails: thumbnails) }
        super.init(.vertical, spacing: 4, alignment: .fill)
        scene {
            Label(font: .dynamic(size: 15, weight: .semibold), color: Theme.tertiaryText) { tr("Up next") }
                .margin(Insets(left: 12)).accessibilityRole(.heading)
            list.flexible()
        }
        list.update = { [unowned self] in configure($0, at: $1) }
    }

    var isEmpty: Bool { list.count == 0 }

    override func updateProperties() {
        list.configure(grid: Grid(rowHeight: max(style.target, textScale == 1 ? Self.rowHeight : style.row)))
    }

    func show(_ status: Status) {
        let firstOrderIndex = status.playingIndex.map { (status.orderIndex ?? $0) + 1 } ?? status.queueLength
        guard displayed != (firstOrderIndex, status.queueVersion, status.orderVersion) else { return }
        displayed = (firstOrderIndex, status.queueVersion, status.orderVersion)
        list.count = max(0, status.queueLength - firstOrderIndex)
        list.reload()
        list.scroll(toItem: 0)
    }

    private func configure(_ row: Row, at rowIndex: Int) {
        let queue = context.player.queue
        guard case let orderIndex = displayed.firstOrderIndex + rowIndex, orderIndex < queue.count else { return }
        let index = queue.index(atOrderIndex: orderIndex)
        row.id = "upnext.\(rowIndex)"
        row.secondaryColor = Theme.tertiaryText
        row.content = CellContent(queued: queue.tracks[index])
        row.action = { [context] in context.editQueue(.play(index: index)) }
    }
}
