import TactusCore

/// A description of one drawn block of text, for tests of truncation and missing glyphs.
package struct TextDescription: Equatable, Sendable {
    /// The id of its view, or of the nearest ancestor that has one.
    package let id: String
    package let text: String
    /// The block's rectangle on the screen, before clipping.
    package let frame: PixelRect
    /// The part of the screen that its view can draw on.
    package let clip: PixelRect
    /// Whether the text ends in an ellipsis, or extends past its view or the screen.
    package let isCutOff: Bool
    /// Whether any character is missing from all installed fonts.
    package let lacksGlyphs: Bool
}

extension Window {
    /// Returns a description of each text block that the visible views draw.
    package func describeTexts() -> [TextDescription] {
        repeat { settle() } while renderQueue.finish()
        var descriptions: [TextDescription] = []
        func visit(_ view: View, at placement: Placement) {
            guard !placement.isHidden, !placement.frame.intersection(placement.clip).isEmpty else { return }
            let canvas = Canvas(
                size: placement.frame.size, metrics: metrics, rasterizer: rasterizer, environment: view.environment)
            let scrollAxes = view.selfAndAncestors.compactMap { ($0 as? ScrollView)?.axis }
            canvas.takeText = { [self] block, frame in
                let onScreen = frame.offset(by: metrics.points(placement.frame).origin)
                var overhang = [-frame.x, frame.maxX - canvas.bounds.width]
                if !scrollAxes.contains(.horizontal) { overhang += [-onScreen.x, onScreen.maxX - metrics.size.width] }
                if !scrollAxes.contains(.vertical) { overhang += [-onScreen.y, onScreen.maxY - metrics.size.height] }
                descriptions.append(
                    TextDescription(
                        id: view.selfAndAncestors.lazy.compactMap(\.id).first ?? "", text: block.request.text,
                        frame: metrics.pixels(onScreen), clip: placement.clip,
                        isCutOff: block.isTruncated || overhang.contains { $0 > 2 },
                        lacksGlyphs: block.missingGlyphCount > 0))
            }
            view.draw(on: canvas)
            for subview in view.subviews { visit(subview, at: placement.placing(subview, metrics: metrics)) }
        }
        visit(stage, at: Placement(screen: metrics))
        return descriptions
    }
}
