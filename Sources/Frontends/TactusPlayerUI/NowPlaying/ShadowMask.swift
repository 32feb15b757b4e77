import TactusCore
import TactusGraphics
import TactusUI

/// A view that hides the cover's shadow while the cover is displaced. The shadow is pre-rendered into the backdrop to
/// avoid blending it in each frame; this view draws an unshadowed copy of that area over it.
final class ShadowMask: View {
    /// A copy of the backdrop under the shadow, without the shadow. It is at 1/4 scale, as the backdrop is blurred.
    struct Patch {
        let picture: Surface
        let frame: PixelRect
    }

    /// The patch for the current backdrop. Setting it does not redraw, because the new backdrop is still fading in.
    var patch: Patch?
    var isCoverDisplaced = false {
        didSet {
            isHidden = !isCoverDisplaced
            if isCoverDisplaced, !oldValue { setNeedsDisplay() }
        }
    }

    override func draw(on canvas: Canvas) { if let patch { canvas.drawRoughly(patch.picture, in: patch.frame) } }

    /// Draws the shadow of `cover` into `backdrop`, which fills `canvas`, and returns the patch that hides it.
    nonisolated static func cast(by cover: Rect, into backdrop: Surface, on canvas: Canvas) -> Patch {
        let cast = cover.offset(by: Point(x: 0, y: cover.width * 0.04)).inset(by: Insets(all: cover.width * 0.02))
        let blur = cover.width * 0.1
        let frame = canvas.metrics.pixels(cast.outset(by: Insets(all: blur))).intersection(backdrop.bounds)
        let unshadowed = backdrop.part(frame).scaled(to: PixelSize(width: frame.width / 4, height: frame.height / 4))
        canvas.bake(into: backdrop) { canvas.shadow(of: cast, blur: blur, color: Color.black.opacity(0.42)) }
        return Patch(picture: unshadowed, frame: frame)
    }
}
