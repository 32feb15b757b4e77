import TactusCore

/// A virtualised list, grid or sideways shelf. Only visible and prefetched cells exist, and none outside a window.
public final class ListView<Cell: View>: ScrollView {
    /// The number of items. Changing it calls ``reload()``.
    public var count = 0 {
        didSet {
            guard count != oldValue else { return }
            reload()
            invalidateIntrinsicContentSize()
        }
    }
    /// The layout of the cells.
    public var grid: Grid { didSet { if grid != oldValue { setNeedsLayout() } } }
    /// Configures a cell for the item at `index`. It is called when the cell is created, after ``reload()``, and when
    /// the theme, the language or observed state that it reads has changed.
    public var update: (Cell, _ index: Int) -> Void = { _, _ in }
    /// Returns the height of a row, or nil to measure its cells when they appear. Without it, all rows are equal.
    public var heightForRow: ((_ row: Int) -> Double?)? { didSet { reload() } }
    /// The visible length, in points, that a clipped cell needs to receive taps. With nil, it is `metrics.target`.
    public var minimumTouchableHeight: Double?
    /// Whether cells within half the view's length of its edges are created in advance.
    package var prefetchesCells = false

    private let makeCell: () -> Cell
    private var cells: [Int: Cell] = [:]
    private var isStale = false
    /// The layout that the cells were last positioned with.
    private var fitted: FittedGrid?
    /// The lengths from `heightForRow`, or nil if all rows are equal.
    private var rows: RowLengths?
    private var needsMeasurement = false
    private var destination: Int?
    private var lastPosition = 0.0
    private var isScrollingBack = false
    private let prefetchTimer = Countdown()

    /// Creates a list that calls `makeCell` for each item that becomes visible. Then set ``count`` and ``update``.
    public init(axis: Stack.Axis = .vertical, grid: Grid = Grid(rowHeight: 64), makeCell: @escaping () -> Cell) {
        self.grid = grid
        self.makeCell = makeCell
        super.init(axis: axis)
    }

    /// Calls ``update`` for the existing cells before the next frame, without cancelling their touches.
    public func reload() {
        isStale = true
        setNeedsLayout()
    }

    /// Scrolls the row of the item at `index` to the top, or as near as the content allows.
    public func scroll(toItem index: Int) {
        destination = max(0, index)
        setNeedsLayout()
    }

    /// The first item of the row that is nearest to `y`, in this view's coordinates along its axis.
    public func item(atY y: Double) -> Int { min(fitted?.index(at: position + y, in: rows) ?? 0, max(0, count - 1)) }

    public override func windowDidChange() { if window == nil { keepCells(in: 0..<0) } }

    public override func updateProperties() { reload() }

    public override func sizeThatFits(_ available: Size) -> Size {
        let breadth = Size(
            width: available.width.isFinite ? available.width : 0,
            height: available.height.isFinite ? available.height : 0)
        let layout = FittedGrid(grid, in: breadth, axis: axis, metrics: metrics)
        let length = layout.contentLength(itemCount: count, in: isStale ? makeRowLengths(for: layout) : rows)
        let limit = layout.orient(available).height
        return layout.orient(Size(width: layout.orient(breadth).width, height: min(length, limit)))
    }

    public override func layoutSubviews() {
        let layout = refitGrid()
        if isStale {
            isStale = false
            for (index, cell) in cells.sorted(by: { $0.key < $1.key }) where index < count {
                configure(cell, at: index)
            }
        }
        var createdCellCount = 0
        // Measuring a row moves the later ones, which can bring more rows into view.
        repeat {
            contentLength = layout.contentLength(itemCount: count, in: rows)
            if let index = destination.take() {
                scroll(to: layout.offset(ofRow: index / layout.columnCount, in: rows) - layout.leadingInset)
            }
            super.layoutSubviews()
            keepCells(in: indices(before: prefetchDistance, after: prefetchDistance))
            for index in indices(before: 0, after: 0) where cells[index] == nil {
                addCell(at: index)
                createdCellCount += 1
            }
        } while measureRowsIfNeeded()
        layOutCells()

        if position != lastPosition { isScrollingBack = position < lastPosition }
        lastPosition = position
        // A frame that had to create visible cells prefetches none.
        if prefetchesCells { prefetchCells(limit: createdCellCount > 0 ? 0 : prefetchBatchSize) }
    }

    override func makeRowsBeyondEdges() {
        guard let fitted else { return }
        let visible = indices(before: 0, after: 0)
        let extended = visible.lowerBound - fitted.columnCount..<visible.upperBound + fitted.columnCount
        for index in extended.clamped(to: 0..<max(0, count)) where cells[index] == nil { addCell(at: index) }
        if measureRowsIfNeeded() { super.layoutSubviews() }
        layOutCells()
        content.layoutIfNeeded()
        setNeedsLayout()
    }

    /// Stops the invalidation here, because only measured rows depend on the sizes of their cells.
    override func subviewSizeDidChange() {
        guard rows != nil else { return }
        needsMeasurement = true
        setNeedsLayout()
    }

    // MARK: Geometry

    /// Resolves `grid` for the current size. If that changes the layout, as on rotation, the top item stays at the top.
    private func refitGrid() -> FittedGrid {
        let layout = FittedGrid(grid, in: bounds.size, axis: axis, metrics: metrics)
        if let fitted, fitted != layout, position > 0 { destination = destination ?? item(atY: fitted.leadingInset) }
        if isStale || fitted != layout {
            rows = makeRowLengths(for: layout)
            needsMeasurement = rows != nil
        }
        fitted = layout
        return layout
    }

    /// Calls `heightForRow` for every row. A measured row keeps its last length as the estimate.
    private func makeRowLengths(for layout: FittedGrid) -> RowLengths? {
        guard let heightForRow else { return nil }
        var lengths = RowLengths()
        trackReads(in: .properties) {
            for row in 0..<layout.rowCount(for: count) {
                let fixedLength = heightForRow(row)
                let estimate = rows?.isMeasured(row: row) == true ? rows?.length(ofRow: row) : nil
                let length = layout.roundUp(max(1, fixedLength ?? estimate ?? grid.rowHeight))
                lengths.appendRow(length: length, isMeasured: fixedLength == nil)
            }
        }
        return lengths
    }

    /// Sets each measured row to the preferred length of its longest cell. Returns whether any row has changed.
    private func measureRowsIfNeeded() -> Bool {
        guard needsMeasurement, let fitted, var lengths = rows else { return false }
        var measuredLengths: [Int: Double] = [:]
        for (index, cell) in cells where lengths.isMeasured(row: index / fitted.columnCount) {
            let length = fitted.roundUp(fitted.orient(cell.outerSize(within: fitted.measuringSize)).height)
            let row = index / fitted.columnCount
            measuredLengths[row] = max(measuredLengths[row] ?? 1, length.isFinite ? length : grid.rowHeight)
        }
        needsMeasurement = false
        var hasChanged = false
        for (row, length) in measuredLengths.sorted(by: { $0.key < $1.key }) {
            let change = length - lengths.length(ofRow: row)
            guard abs(change) > 1e-6 else { continue }
            // A row that starts above the visible area grows upward, so that the visible rows do not move.
            if fitted.offset(ofRow: row, in: lengths) < position - 1e-6 { shiftPosition(by: change) }
            lengths.resize(row: row, by: change)
            hasChanged = true
        }
        rows = lengths
        contentLength = fitted.contentLength(itemCount: count, in: rows)
        return hasChanged
    }

    /// Returns the items in the visible area, extended by the given distances.
    private func indices(before: Double, after: Double) -> Range<Int> {
        let range = fitted?.indices(from: position - before, to: position + viewportLength + after, in: rows)
        return range?.clamped(to: 0..<max(0, count)) ?? 0..<0
    }

    private func layOutCells() {
        guard let fitted else { return }
        let metrics = metrics
        let visible = indices(before: 0, after: 0)
        let isVertical = axis == .vertical
        let viewport = metrics.pixels(Rect(origin: .zero - content.offset, size: bounds.size))
        let minLength = (minimumTouchableHeight ?? metrics.target) * fitted.orient(metrics.pixelsPerPoint).height
        for (index, cell) in cells {
            let frame = fitted.frame(at: index, in: rows)
            cell.place(in: frame)
            cell.isPrefetched = !visible.contains(index)
            let whole = metrics.pixels(frame)
            let shown = whole.intersection(viewport)
            let shownLength = isVertical ? shown.height : shown.width
            cell.isInteractive =
                shownLength == (isVertical ? whole.height : whole.width) || Double(shownLength) >= minLength - 1e-6
        }
    }

    // MARK: Cells

    private var prefetchDistance: Double { prefetchesCells ? viewportLength / 2 : 0 }
    private var prefetchBatchSize: Int { max(1, (grid.columns + 1) / 2) }

    /// Creates up to `limit` cells ahead of the scroll direction, and schedules the rest in batches 16 ms apart.
    private func prefetchCells(limit: Int) {
        guard window != nil else { return }
        let ahead = indices(
            before: isScrollingBack ? prefetchDistance : 0, after: isScrollingBack ? 0 : prefetchDistance)
        var missing = ahead.filter { cells[$0] == nil }
        if isScrollingBack { missing.reverse() }
        for index in missing.prefix(limit) { addCell(at: index) }
        if limit > 0, !missing.isEmpty {
            if measureRowsIfNeeded() { super.layoutSubviews() }
            layOutCells()
        }
        guard missing.count > limit else { return prefetchTimer.cancel() }
        prefetchTimer.start(.milliseconds(16), on: window?.scheduler) { [weak self] in
            if let self { prefetchCells(limit: prefetchBatchSize) }
        }
    }

    private func keepCells(in range: Range<Int>) {
        for index in cells.keys where !range.contains(index) { cells.removeValue(forKey: index)?.removeFromSuperview() }
    }

    private func addCell(at index: Int) {
        let cell = makeCell()
        content.addSubview(cell, at: cells.keys.count { $0 < index })
        cells[index] = cell
        configure(cell, at: index)
    }

    private func configure(_ cell: Cell, at index: Int) {
        trackReads(in: .properties) { update(cell, index) }
        needsMeasurement = rows != nil
    }
}
