import TactusCore
import TactusGraphics

extension View {
    /// The subviews that take room in a layout. Once it has been read, hiding a subview lays this view out again.
    public var arrangedSubviews: [View] {
        dependsOnSubviewVisibility = true
        return subviews.filter { !$0.isExplicitlyHidden || $0.sizing.keepsSpaceWhenHidden }
    }

    /// Returns the result of ``sizeThatFits(_:)``, with the fixed size, limits and aspect ratio of ``sizing`` applied.
    public func preferredSize(within available: Size = .unlimited) -> Size {
        if let width = sizing.width, let height = sizing.height { return Size(width: width, height: height) }
        let limit = Size(
            width: sizing.width ?? min(available.width, sizing.maxSize.width),
            height: sizing.height ?? min(available.height, sizing.maxSize.height))
        let size =
            sizing.aspectRatio != nil && min(limit.width, limit.height).isFinite
            ? limit : trackReads(in: .layout) { sizeThatFits(limit) }
        let constrained = sizing.constrain(size)
        return Size(width: sizing.width ?? constrained.width, height: sizing.height ?? constrained.height)
    }

    /// Sets the frame within `area`, observing the margin, alignment, limits and aspect ratio of ``sizing``.
    ///
    /// `horizontally` and `vertically` apply where the view has no alignment of its own.
    public func place(in area: Rect, horizontally: Alignment = .fill, vertically: Alignment = .fill) {
        let across = sizing.horizontalAlignment ?? horizontally
        let down = sizing.verticalAlignment ?? vertically
        let area = sizing.margin == .zero ? area : area.inset(by: sizing.margin)
        let preferred = across == .fill && down == .fill ? area.size : preferredSize(within: area.size)
        let size = sizing.constrain(
            Size(
                width: across == .fill ? area.width : preferred.width,
                height: down == .fill ? area.height : preferred.height))
        // A view that its limits keep from filling the area is centred in it.
        frame = area.placing(
            size, horizontally: across == .fill ? .center : across, vertically: down == .fill ? .center : down)
    }

    /// Returns the preferred size plus the margin.
    func outerSize(within available: Size) -> Size {
        preferredSize(within: available.inset(by: sizing.margin)).outset(by: sizing.margin)
    }

    /// The rasterizer that measures text. Outside a window, a point is a pixel.
    var rasterizer: Rasterizer { window?.rasterizer ?? Self.detachedRasterizer }

    private static let detachedRasterizer = Rasterizer(pixelsPerPoint: Metrics.detached.pixelsPerPoint)

    /// Returns whether `text` in `font` needs more than `lineLimit` lines of `width` points.
    package func isTruncated(_ text: String, in font: Font, width: Double, lineLimit: Int) -> Bool {
        let request = TextRequest(text, font: theme.resolve(font), width: width, lineLimit: lineLimit, isCentered: true)
        return rasterizer.paragraph(request).isTruncated
    }

    /// Returns the width of `text` on one line in `font`, in points, or zero outside a window.
    package func width(of text: String, in font: Font) -> Double {
        window?.rasterizer.text(TextRequest(text, font: environment.theme.resolve(font))).size.width ?? 0
    }
}
