import TactusCore

/// One section of a ``SectionedListView``: an optional header, and items in rows, in a grid or on a shelf.
@MainActor
public struct ListSection {
    /// The arrangement of a section's items. Lengths are in points.
    public enum Layout: Equatable, Sendable {
        /// One item in each row. With a nil `height`, each row is as high as its cell prefers.
        case rows(height: Double?)
        /// As many columns as fit. With a nil `height`, each row is as high as its tallest cell prefers.
        case grid(minItemWidth: Double, height: Double?)
        /// One row of items that scrolls sideways.
        case shelf(itemSize: Size)
    }

    /// The section's identity, which must be unique in its list. It is also the view id of a shelf.
    public let id: String
    let header: View?
    let itemCount: Int
    let layout: Layout
    let cellType: ObjectIdentifier
    let makeCell: () -> View
    let update: (View, _ index: Int) -> Void

    /// Creates a section of `count` items, whose cells `makeCell` creates and `update` configures.
    public init<Cell: View>(
        _ id: String, header: View? = nil, count: Int, layout: Layout, makeCell: @escaping () -> Cell,
        update: @escaping (Cell, _ index: Int) -> Void
    ) {
        self.id = id
        self.header = header
        self.layout = layout
        self.makeCell = makeCell
        self.update = { view, index in if let cell = view as? Cell { update(cell, index) } }
        itemCount = max(0, count)
        cellType = ObjectIdentifier(Cell.self)
    }

    /// The fixed height of each row of items, or nil if the rows are measured.
    var rowHeight: Double? {
        switch layout {
        case .rows(let height), .grid(_, let height): height
        case .shelf(let itemSize): itemSize.height
        }
    }

    /// Returns the number of items in one row of a list whose content is `width` wide.
    func columnCount(in width: Double) -> Int {
        switch layout {
        case .rows: 1
        case .grid(let minItemWidth, _): GridStack.Columns.adaptive(minWidth: minItemWidth).count(in: width, spacing: 0)
        case .shelf: max(1, itemCount)
        }
    }
}
