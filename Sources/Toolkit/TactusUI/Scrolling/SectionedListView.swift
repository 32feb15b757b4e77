import TactusCore

/// A virtualised vertical list of sections, each with its own header, cell type and layout.
@MainActor
public final class SectionedListView: View {
    /// The identity of a section's cells, which can be kept while it stays the same.
    private struct CellKind: Hashable {
        let sectionID: String
        let cellType: ObjectIdentifier

        @MainActor init(_ section: ListSection) {
            sectionID = section.id
            cellType = section.cellType
        }
    }

    /// A section's position among the rows of the underlying list.
    private struct RowSpan {
        let section: ListSection
        let columnCount: Int
        /// The section's rows, including that of its header.
        let rows: Range<Int>
        let firstItemRow: Int
    }

    /// One row of the underlying list, which holds a header, a shelf, or one cell for each column.
    private final class RowView: GridStack {
        /// The kind of its subviews, or nil if it holds a header or a shelf.
        var cellKind: CellKind?
    }

    /// The sections, from top to bottom. Setting it updates the existing cells, and keeps every scroll position.
    public var sections: [ListSection] = [] {
        didSet {
            let kinds = Set(sections.map { CellKind($0) })
            shelves = shelves.filter { kinds.contains($0.key) }
            rebuildRows()
        }
    }
    /// The insets around the content. A shelf's items scroll through the left and right ones.
    public var contentInsets = Insets.zero { didSet { if contentInsets != oldValue { rebuildRows() } } }

    /// The view that scrolls vertically, for its position and its options.
    public var scrollView: ScrollView { list }

    private let list = ListView { RowView(columns: .fixed(1), fillsHeight: true) }
    private var spans: [RowSpan] = []
    /// The index in `spans` for each row.
    private var spanIndices: [Int] = []
    /// The shelves that have been shown, which are kept for their scroll positions.
    private var shelves: [CellKind: ListView<View>] = [:]
    /// The width that `spans` was computed for.
    private var spansWidth = 0.0

    /// Creates a list with no sections.
    public override init() {
        super.init()
        list.prefetchesCells = true
        list.update = { [weak self] view, row in self?.configure(view, forRow: row) }
        list.heightForRow = { [weak self] row in
            self?.findSpan(ofRow: row).flatMap { row < $0.firstItemRow ? nil : $0.section.rowHeight }
        }
        addSubview(list)
    }

    /// Scrolls the section `id` to the top, or as near as the content allows.
    public func scroll(toSection id: String) {
        if let span = spans.first(where: { $0.section.id == id }) { list.scroll(toItem: span.rows.lowerBound) }
    }

    public override var accessibilityValue: Double? { list.accessibilityValue }

    public override func layoutSubviews() {
        if bounds.width != spansWidth { rebuildRows() }
        super.layoutSubviews()
    }

    private var contentWidth: Double { bounds.size.inset(by: contentInsets).width }

    private func rebuildRows() {
        spansWidth = bounds.width
        var rowCount = 0
        spans = sections.map { section in
            let columnCount = section.columnCount(in: contentWidth)
            let firstRow = rowCount
            let firstItemRow = firstRow + (section.header == nil ? 0 : 1)
            rowCount = firstItemRow + (section.itemCount + columnCount - 1) / columnCount
            return RowSpan(
                section: section, columnCount: columnCount, rows: firstRow..<rowCount, firstItemRow: firstItemRow)
        }
        spanIndices = spans.indices.flatMap { repeatElement($0, count: spans[$0].rows.count) }
        list.grid.padding = Insets(top: contentInsets.top, bottom: contentInsets.bottom)
        list.count = rowCount
        list.reload()
    }

    private func findSpan(ofRow row: Int) -> RowSpan? { row < spanIndices.count ? spans[spanIndices[row]] : nil }

    private func configure(_ view: RowView, forRow row: Int) {
        guard let span = findSpan(ofRow: row) else { return }
        let section = span.section
        let sideInsets = Insets(left: contentInsets.left, right: contentInsets.right)
        if row < span.firstItemRow, let header = section.header {
            show(header, in: view, padding: sideInsets)
        } else if case .shelf(let itemSize) = section.layout {
            show(updateShelf(of: section, grid: Grid(rowHeight: itemSize.width, padding: sideInsets)), in: view)
        } else {
            let firstIndex = (row - span.firstItemRow) * span.columnCount
            showItems(firstIndex..<min(section.itemCount, firstIndex + span.columnCount), of: span, in: view)
        }
    }

    private func show(_ content: View, in view: RowView, padding: Insets = .zero) {
        view.cellKind = nil
        view.columns = .fixed(1)
        view.padding(padding).scene { content }
    }

    private func showItems(_ indices: Range<Int>, of span: RowSpan, in view: RowView) {
        let kind = CellKind(span.section)
        var cells = view.cellKind == kind ? Array(view.subviews.prefix(indices.count)) : []
        while cells.count < indices.count { cells.append(span.section.makeCell()) }
        // Columns get a whole number of pixels each, so that the pictures in them have one size.
        let pixelWidth = 1 / metrics.pixelsPerPoint.width
        let spareWidth = (contentWidth + 1e-6).truncatingRemainder(dividingBy: pixelWidth * Double(span.columnCount))
        view.cellKind = kind
        view.columns = .fixed(span.columnCount)
        view.padding(Insets(left: contentInsets.left, right: contentInsets.right + spareWidth)).scene { cells }
        for (cell, index) in zip(cells, indices) { span.section.update(cell, index) }
    }

    private func updateShelf(of section: ListSection, grid: Grid) -> ListView<View> {
        let kind = CellKind(section)
        let shelf = shelves[kind] ?? ListView(axis: .horizontal, makeCell: section.makeCell).id(section.id)
        shelves[kind] = shelf
        shelf.grid = grid
        shelf.count = section.itemCount
        shelf.update = section.update
        shelf.reload()
        return shelf
    }
}
