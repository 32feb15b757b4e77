import TactusUI

/// A list of rows whose entries are all in memory. `BrowsePager` serves long lists.
package final class RowList: View {
    /// The view id, content and actions of one row.
    package struct Entry {
        package let id: String
        package var content: CellContent
        /// The handler of a long press, and of the row's menu button.
        package var onHold: (() -> Void)?
        package let action: () -> Void

        package init(_ id: String, _ content: CellContent, action: @escaping () -> Void) {
            self.id = id
            self.content = content
            self.action = action
        }
    }

    package var entries: [Entry] = [] {
        didSet {
            list.count = entries.count
            list.reload()
            if showsCards { setNeedsLayout() }
        }
    }
    package let list: ListView<Row>
    /// Whether each row's `accessibilityLabel` includes its subtitle.
    package var describesSubtitles = false
    /// Whether the rows have card backgrounds and grow to fill the height.
    package var showsCards = false

    private let isSingleColumn: Bool

    package init(thumbnails: ThumbnailCache, isSingleColumn: Bool = false) {
        self.isSingleColumn = isSingleColumn
        list = ListView { Row(thumbnails: thumbnails) }.id("list")
        super.init()
        addSubview(list)
        list.update = { [weak self] row, index in
            guard let self else { return }
            let entry = entries[index]
            row.describesSubtitle = describesSubtitles
            row.hasCardBackground = showsCards
            row.id = entry.id
            row.content = entry.content
            row.action = entry.action
            row.onHold = entry.onHold
            row.showsMenuButton = entry.onHold != nil
        }
    }

    package override func layoutSubviews() {
        let width = isSingleColumn ? .infinity : Style.columnWidth
        let grid =
            showsCards
            ? style.cardGrid(entries.count, in: bounds.size, width: width)
            : style.rowGrid(across: bounds.width, width: width)
        list.arrange(in: bounds, grid: grid)
    }
}
