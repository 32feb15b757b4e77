import TactusCore
import TactusUI
import TactusViewModels

/// A view that draws `text` as a QR code, in black on white.
final class QRCodeView: View {
    private let text: String
    private let rows: [[Bool]]

    init(_ text: String) {
        self.text = text
        rows = QRCode(text).rows
        super.init()
    }

    override var accessibilityLabel: String? { text }

    override func draw(on canvas: Canvas) {
        let count = Double(rows.count + 2 * QRCode.margin)
        // Each module is a whole number of pixels wide, so that all have the same size.
        let pixel = 1 / metrics.pixelsPerPoint.width
        let module = max(1, (min(bounds.width, bounds.height) / count / pixel).rounded(.down)) * pixel
        let square = canvas.bounds.placing(Size(square: count * module))
        canvas.fill(square, with: .white)
        for (y, row) in zip(QRCode.margin..., rows) {
            for (x, isDark) in zip(QRCode.margin..., row) where isDark {
                let corner = square.origin + Point(x: Double(x) * module, y: Double(y) * module)
                canvas.fill(Rect(origin: corner, size: Size(square: module)), with: .black)
            }
        }
    }
}
