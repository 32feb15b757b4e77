import TactusUI
import TactusUIComponents

/// The base class of `QueuePage` and `PlaylistEditor`: a title bar and a track list with drag reordering.
class ReorderableListPage: Page {
    let bar: TitleBar
    let list: ListView<QueueRow>
    let placeholder = PlaceholderView()
    let reordering: ReorderGestureRecognizer

    init(_ title: @autoclosure @escaping () -> String, in navigator: Navigator) {
        let thumbnails = navigator.context.thumbnails
        bar = TitleBar(title(), in: navigator)
        list = ListView { QueueRow(thumbnails: thumbnails) }.id("list")
        reordering = ReorderGestureRecognizer(list: list, draggedRow: QueueRow(thumbnails: thumbnails))
        super.init(in: navigator)
        scene {
            Stack(.vertical, alignment: .fill) {
                bar
                View().flexible().scene { [list, placeholder, Group().scene { reordering.draggedRow }] }
            }
        }
        reordering.onDrop = { [weak self] in self?.move($0, to: $1) }
        list.update = { [weak self, unowned reordering] cell, rowIndex in
            let index = reordering.index(shownAt: rowIndex)
            cell.alpha = reordering.isGap(rowIndex) ? 0 : 1
            cell.dragHandle.onStep = { [weak self] in self?.move(index, to: index + $0) }
            self?.update(cell, at: rowIndex, toTrackAt: index)
        }
    }

    /// Configures `cell` for the track at `index`, which differs from `rowIndex` only during a drag.
    func update(_ cell: QueueRow, at rowIndex: Int, toTrackAt index: Int) {}

    /// Called when the user moves the track at `index` to `destination`, which may be out of range.
    func move(_ index: Int, to destination: Int) {}

    override func updateProperties() { list.configure(grid: style.rowGrid(across: metrics.size.width)) }
}
