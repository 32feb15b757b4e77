import TactusCore

/// The layout of a ``ListView``'s cells: rows with equal numbers of columns, in points.
///
/// In a horizontal list the axes are swapped: `rowHeight` is a cell's width, and `columns` cells lie above each other.
public struct Grid: Equatable, Sendable {
    /// The number of cells in a row.
    public var columns: Int
    /// The height of every cell, or the estimate for a row that `ListView.heightForRow` leaves to be measured.
    public var rowHeight: Double
    /// The insets around all the cells. Those at the start and the end scroll with them.
    public var padding: Insets

    /// Makes a layout, which with one column is a plain list.
    public init(columns: Int = 1, rowHeight: Double, padding: Insets = .zero) {
        self.columns = columns
        self.rowHeight = rowHeight
        self.padding = padding
    }
}

/// A `Grid` resolved for one list size, with lengths rounded to pixels so that equal cells are identical.
///
/// An offset or a length is along the scrolling axis, and a breadth is across it.
struct FittedGrid: Equatable {
    let columnCount: Int
    /// The offset of the first row.
    let leadingInset: Double
    private let trailingInset: Double
    private let sideInset: Double
    private let axis: Stack.Axis
    private let pixelsPerPoint: Double
    private let cellBreadth: Double
    private var uniformLength = 0.0

    init(_ grid: Grid, in size: Size, axis: Stack.Axis, metrics: Metrics) {
        let isVertical = axis == .vertical
        let padding = grid.padding
        let density = isVertical ? metrics.pixelsPerPoint : metrics.pixelsPerPoint.transposed
        let breadth = isVertical ? size.inset(by: padding).width : size.inset(by: padding).height
        self.axis = axis
        columnCount = max(1, grid.columns)
        leadingInset = isVertical ? padding.top : padding.left
        trailingInset = isVertical ? padding.bottom : padding.right
        sideInset = isVertical ? padding.left : padding.top
        pixelsPerPoint = density.height
        cellBreadth = max(1, (breadth / Double(columnCount) * density.width + 1e-6).rounded(.down)) / density.width
        uniformLength = roundUp(max(1, grid.rowHeight))
    }

    /// The space in which a cell is measured.
    var measuringSize: Size { orient(Size(width: cellBreadth, height: .infinity)) }

    func rowCount(for itemCount: Int) -> Int { (max(0, itemCount) + columnCount - 1) / columnCount }

    /// Returns `length` rounded up to whole pixels.
    func roundUp(_ length: Double) -> Double { (length * pixelsPerPoint - 1e-6).rounded(.up) / pixelsPerPoint }

    /// Returns the offset of `row`. In this and the following methods, `rows` is nil if all rows are equal.
    func offset(ofRow row: Int, in rows: RowLengths?) -> Double {
        leadingInset + (rows?.offset(ofRow: row) ?? Double(row) * uniformLength)
    }

    func contentLength(itemCount: Int, in rows: RowLengths?) -> Double {
        offset(ofRow: rowCount(for: itemCount), in: rows) + trailingInset
    }

    func frame(at index: Int, in rows: RowLengths?) -> Rect {
        let (row, column) = index.quotientAndRemainder(dividingBy: columnCount)
        let corner = orient(Size(width: sideInset + Double(column) * cellBreadth, height: offset(ofRow: row, in: rows)))
        let size = orient(Size(width: cellBreadth, height: rows?.length(ofRow: row) ?? uniformLength))
        return Rect(origin: Point(x: corner.width, y: corner.height), size: size)
    }

    /// Returns the index of the first cell in the row at `offset`. It may exceed the last item's index.
    func index(at offset: Double, in rows: RowLengths?) -> Int {
        let distance = offset - leadingInset
        let row = rows?.row(at: distance + 1e-6) ?? Int(rounding: (distance / uniformLength + 1e-6).rounded(.down))
        return max(0, row) * columnCount
    }

    func indices(from start: Double, to end: Double, in rows: RowLengths?) -> Range<Int> {
        index(at: start, in: rows)..<index(at: max(start, end), in: rows) + columnCount
    }

    /// Converts between (breadth, length) and (width, height).
    func orient(_ size: Size) -> Size { axis == .vertical ? size : size.transposed }
}
