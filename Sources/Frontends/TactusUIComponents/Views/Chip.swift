import TactusCore
import TactusGraphics
import TactusUI

/// A capsule button in the inverse colours, with an icon, a title and an optional caption.
package class Chip: Button {
    package struct Content {
        let icon: Icon?
        let title: String
        let caption: String?

        package init(icon: Icon?, title: String = "", caption: String? = nil) {
            self.icon = icon
            self.title = title
            self.caption = caption
        }
    }

    /// The alternative contents, widest first. `layOut(on:above:)` shows the first that fits, or else the last.
    package var candidates: [Content] = []

    private let icon = IconView(nil, side: 18, color: Theme.inverseText)
    private let label = Label(font: .dynamic(size: 17, weight: .semibold), color: Theme.inverseText)
    private let captionLabel = Label(font: .dynamic(size: 13, weight: .medium), color: Theme.inverseText.opacity(0.72))
    private let texts = Stack(.vertical)
    private let row = Stack(.horizontal, spacing: 7)

    package init(onTap: @escaping () -> Void) {
        super.init {}
        addSubview(row.scene { [icon, texts.scene { [label, captionLabel] }] })
        highlight.color = Theme.inverseText.opacity(0.2)
        isHidden = true
        action = { [weak self] in
            // The chip disappears, so a second tap would hit the row or cover below it.
            self?.window?.guardAgainstDoubleTap()
            onTap()
        }
    }

    package override var accessibilityLabel: String? { label.text }

    /// Draws a border, which keeps the chip visible on a cover of its own colour.
    package override func draw(on canvas: Canvas) {
        canvas.fill(canvas.bounds.outset(by: Insets(all: 2)), with: Theme.inverseText.opacity(0.3), shape: .capsule)
        canvas.fill(canvas.bounds, with: Theme.text, shape: .capsule)
        super.draw(on: canvas)
    }

    /// Positions the chip at the bottom of `area`, so that its touch area ends above `maxY`.
    package func layOut(on area: Rect, above maxY: Double) {
        var size = Size.zero
        for content in candidates {
            show(content)
            let contentSize = row.preferredSize()
            size = Size(width: contentSize.width + 32, height: max(42, contentSize.height + 12))
            // A wider chip would hide a button beside `area`.
            if size.width <= area.width { break }
        }
        let maxCenterY = maxY - max(size.height, metrics.target) / 2 - 2
        let center = Point(x: max(area.center.x, size.width / 2 + 4), y: min(area.maxY - 36, maxCenterY))
        frame = Rect(center: center, size: size)
    }

    private func show(_ content: Content) {
        icon.icon = content.icon
        icon.isHidden = content.icon == nil
        label.text = content.title
        texts.isHidden = content.title.isEmpty
        captionLabel.text = content.caption ?? ""
        captionLabel.isHidden = content.caption == nil
    }
}
