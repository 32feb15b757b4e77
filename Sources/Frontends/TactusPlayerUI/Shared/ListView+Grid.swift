import TactusUI
import TactusUIComponents

extension ListView {
    /// Sets the grid and the scrolling options that all pages share, for a list whose superview sets its frame.
    func configure(grid: Grid) { arrange(in: frame, grid: grid) }
}
