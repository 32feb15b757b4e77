import TactusCore
import TactusGraphics
import TactusUI

/// The view that the scrubber shows while its slider is hidden: elapsed and total time above a thin progress bar.
package final class TimeLabel: View {
    private let readout = Readout()
    private let progressBar = LevelBar()
    private let column = Stack(.vertical, alignment: .fill).aligned(.fill, .center)

    package override init() {
        super.init()
        readout.suffixColor = Theme.tertiaryText
        progressBar.color = Theme.text.opacity(0.85)
        progressBar.emptyColor = Theme.text.opacity(0.18)
        addSubview(column.scene { [readout.flexible(), progressBar.keepingSpaceWhenHidden()] })
    }

    /// The bounding box of the time text.
    var textFrame: Rect {
        readout.frame.offset(by: column.frame.origin).placing(readout.preferredSize(), horizontally: .start)
    }

    package func show(_ position: Double, of duration: Double?) {
        readout.text = min(position, duration ?? position).clockTime
        readout.suffix = duration.map { " / " + $0.clockTime } ?? ""
        progressBar.isHidden = duration == nil
        progressBar.level = duration.map { position / $0 } ?? 0
    }

    package override var accessibilityLabel: String? { readout.accessibilityLabel }

    package override func sizeThatFits(_ available: Size) -> Size { readout.preferredSize(within: available) }

    package override func updateProperties() {
        let zoom = metrics.controlZoom
        readout.font = Font(size: 25 * zoom, weight: .medium)
        progressBar.thickness = 1.8 * zoom
        progressBar.size(height: 4 * zoom)
        column.size(height: 50 * zoom).spacing = 6 * zoom
    }
}
