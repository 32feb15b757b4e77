import TactusCore
import TactusGraphics

/// The cached result of ``View/draw(on:)``, with the size that it was drawn for.
struct Drawing {
    let size: PixelSize
    let layers: [Layer]
}

extension View {
    /// Shapes this view's text on the render thread, so that it appears late instead of delaying a frame of a list.
    package func shapeTextInBackground() { backgroundText = BackgroundText(for: self) }

    func makeDrawing(size: PixelSize, in window: Window) -> Drawing {
        let late = window.renderQueue.isInBackground ? backgroundText : nil
        let canvas = Canvas(
            size: size, metrics: window.metrics, rasterizer: window.rasterizer, environment: environment)
        if let late { canvas.findText = { late.block(for: $0, in: window) } }
        if let background { canvas.fill(canvas.bounds, with: background.color, shape: background.shape) }
        trackReads(in: .drawing) { draw(on: canvas) }
        let drawing = Drawing(size: size, layers: canvas.layers)
        return late?.complete(drawing, in: window) ?? drawing
    }
}

extension Window {
    /// Whether any visible view is still waiting for its text or its image.
    package var showsPlaceholders: Bool {
        func visit(_ view: View, at placement: Placement) -> Bool {
            guard !placement.isHidden, !placement.frame.intersection(placement.clip).isEmpty else { return false }
            return view.isPlaceholder || view.backgroundText?.isWaiting == true
                || view.subviews.contains { visit($0, at: placement.placing($0, metrics: metrics)) }
        }
        return visit(stage, at: Placement(screen: metrics))
    }
}
