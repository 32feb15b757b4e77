import TactusCore
import TactusUI

/// The scrolling rows of a picker or a sheet. It adds columns while the rows do not fit its height.
final class OptionList: View {
    private static let minColumnWidth = 215.0
    private static let preferredColumnWidth = 280.0
    /// The width that the list prefers beyond that of its columns, in points.
    private static let extraWidth = 124.0

    var options: [OptionRow.Content] = [] {
        didSet {
            guard options != oldValue else { return }
            list.count = options.count
            list.reload()
            if options.count != oldValue.count { invalidateIntrinsicContentSize() }
        }
    }
    /// The first part of each row's id. With nil the rows have no ids.
    var idPrefix: String? { didSet { list.reload() } }
    /// Called with the index of the row that the user taps.
    var onSelect: (Int) -> Void = { _ in }

    private let list = ListView { OptionRow() }
    private var needsScrollToSelection = true

    override init() {
        super.init()
        list.alwaysBounces = false
        list.keepsIndicator = true
        list.update = { [unowned self] row, index in
            row.id = idPrefix.map { $0 + "." + options[index].choice.id }
            row.content = options[index]
            row.action = { [weak self] in self?.onSelect(index) }
        }
        addSubview(list)
    }

    /// Scrolls the first selected row into view at the next layout.
    func scrollToSelection() {
        needsScrollToSelection = true
        setNeedsLayout()
    }

    override func sizeThatFits(_ available: Size) -> Size {
        let columnCount = countColumns(in: available)
        let width = Self.extraWidth + Self.preferredColumnWidth * widthScale * Double(columnCount)
        return Size(
            width: min(available.width, width), height: min(available.height, getHeight(columnCount: columnCount)))
    }

    override func layoutSubviews() {
        super.layoutSubviews()
        let columnCount = countColumns(in: bounds.size)
        list.grid = Grid(columns: columnCount, rowHeight: rowHeight)
        list.minimumTouchableHeight = metrics.controlSide
        guard needsScrollToSelection, !bounds.isEmpty, let index = options.firstIndex(where: \.isSelected) else {
            return
        }
        needsScrollToSelection = false
        let isBelowFirstPage = Double(index / columnCount + 1) * (rowHeight + metrics.pixelSide) > bounds.height
        let showsPreviousRow = bounds.height >= 2 * (rowHeight + metrics.pixelSide)
        list.scroll(toItem: isBelowFirstPage ? index - (showsPreviousRow ? columnCount : 0) : 0)
    }

    private var widthScale: Double { textScale * metrics.controlTextScale }

    private var rowHeight: Double {
        max(
            metrics.controlSide,
            2 * theme.resolve(OptionRow.getTitleFont(for: metrics)).lineHeight + 1.5 * theme.spacing.small)
    }

    /// Returns the height of all rows. Each has a spare pixel, since the list rounds row heights up to whole pixels.
    private func getHeight(columnCount: Int) -> Double {
        Double((options.count + columnCount - 1) / columnCount) * (rowHeight + metrics.pixelSide)
    }

    private func countColumns(in size: Size) -> Int {
        let fittingCount = (size.width / (Self.minColumnWidth * widthScale)).rounded(.down)
        let maxCount = Int(rounding: fittingCount.clamped(to: 1...Double(max(1, options.count))))
        return (1...maxCount).first { getHeight(columnCount: $0) <= size.height + 1e-6 } ?? maxCount
    }
}
