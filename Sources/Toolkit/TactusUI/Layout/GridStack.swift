import TactusCore

/// A view that lays out its subviews in rows of equally wide columns. A hidden subview takes no cell.
///
/// All the subviews exist at once. For many items, use ``ListView``.
open class GridStack: View {
    /// The rule for the number of columns.
    public enum Columns: Equatable, Sendable {
        /// Exactly this many columns.
        case fixed(Int)
        /// As many columns as fit, each at least `minWidth` points wide.
        case adaptive(minWidth: Double)

        /// Returns the number of columns in `width`, which is at least 1.
        func count(in width: Double, spacing: Double) -> Int {
            switch self {
            case .fixed(let count): max(1, count)
            case .adaptive(let minWidth):
                max(1, Int(rounding: ((width + spacing) / max(1, minWidth + spacing) + 1e-6).rounded(.down)))
            }
        }
    }

    /// The subviews of one row with their horizontal spans, and the height of the tallest.
    private struct Row {
        var cells: [(view: View, x: Double, width: Double)] = []
        var height = 0.0
    }

    /// The rule for the number of columns.
    public var columns: Columns { didSet { if columns != oldValue { invalidateIntrinsicContentSize() } } }
    /// The gap between columns and between rows, in points.
    public var spacing: Double { didSet { if spacing != oldValue { invalidateIntrinsicContentSize() } } }
    /// Whether the rows fill the view's height. They are equal, unless that would cut a cell for which there is room.
    /// If false, each row is as high as its tallest cell.
    public var fillsHeight: Bool { didSet { if fillsHeight != oldValue { setNeedsLayout() } } }

    /// Creates a grid that fills its rows with the views of `content` in reading order.
    public init(
        columns: Columns, spacing: Double = 0, fillsHeight: Bool = false, @ViewBuilder _ content: () -> [View] = { [] }
    ) {
        self.columns = columns
        self.spacing = spacing
        self.fillsHeight = fillsHeight
        super.init()
        scene(content)
    }

    open override func sizeThatFits(_ available: Size) -> Size {
        let width = available.width.isFinite ? available.inset(by: padding).width : naturalWidth
        let rows = makeRows(width: width)
        let height = rows.map(\.height).reduce(gapLength(between: rows.count), +)
        return Size(width: width, height: height).outset(by: padding)
    }

    open override func layoutSubviews() {
        let content = bounds.inset(by: padding)
        let rows = makeRows(width: content.width)
        let heights = fillsHeight ? stretch(rows.map(\.height), to: content.height) : rows.map(\.height)
        var y = content.y
        for (row, height) in zip(rows, heights) {
            for cell in row.cells {
                cell.view.place(in: Rect(x: content.x + cell.x, y: y, width: cell.width, height: height))
            }
            y += height + spacing
        }
    }

    /// Returns row heights that, with the gaps between them, add up to `totalHeight`.
    private func stretch(_ heights: [Double], to totalHeight: Double) -> [Double] {
        let rowCount = Double(heights.count)
        let available = totalHeight - gapLength(between: heights.count)
        let spare = available - heights.reduce(0, +)
        let isEqual = spare < -1e-6 || heights.allSatisfy { $0 <= available / rowCount }
        return heights.map { isEqual ? available / rowCount : $0 + spare / rowCount }
    }

    /// The width at which every cell has its preferred width, for a superview that sets no limit.
    private var naturalWidth: Double {
        let views = arrangedSubviews
        let cellWidths = views.map { $0.outerSize(within: .unlimited).width / Double(max(1, $0.sizing.columnSpan)) }
        let cellWidth = cellWidths.max() ?? 0
        switch columns {
        case .fixed(let count): return Double(count) * cellWidth + gapLength(between: count)
        case .adaptive(let minWidth):
            return Double(views.count) * max(minWidth, cellWidth) + gapLength(between: views.count)
        }
    }

    private func gapLength(between count: Int) -> Double { spacing * Double(max(0, count - 1)) }

    private func makeRows(width: Double) -> [Row] {
        let columnCount = columns.count(in: width, spacing: spacing)
        let pitch = (width + spacing) / Double(columnCount)
        var rows: [Row] = []
        var column = columnCount
        for view in arrangedSubviews {
            let span = view.sizing.columnSpan.clamped(to: 1...columnCount)
            if column + span > columnCount {
                rows.append(Row())
                column = 0
            }
            let cellWidth = max(0, Double(span) * pitch - spacing)
            let cellHeight = view.outerSize(within: Size(width: cellWidth, height: .infinity)).height
            let last = rows.count - 1
            rows[last].cells.append((view, Double(column) * pitch, cellWidth))
            rows[last].height = max(rows[last].height, cellHeight)
            column += span
        }
        return rows
    }
}
