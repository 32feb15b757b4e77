import TactusCore
import TactusUI
import TactusUIComponents
import TactusViewModels
import TactusWidgets

/// The large control of a form's `featuredRow`. It is outside the list, so that a drag on it never scrolls.
@MainActor final class FeaturedRowView: View {
    /// The row to display, or nil to hide the view.
    var row: FormRow? { didSet { updateControl() } }

    private let presenter: FormPresenter

    init(_ presenter: FormPresenter) {
        self.presenter = presenter
        super.init()
    }

    /// Returns false for a time on a small panel, where the wheel would leave no room for the list.
    func canDisplay(_ row: FormRow) -> Bool {
        guard case .time = row.control else { return true }
        return sizeClass.isPortrait ? sizeClass.vertical == .large : sizeClass.horizontal > .compact
    }

    private func updateControl() {
        isHidden = row == nil
        guard let row else { return }
        let isPortrait = sizeClass.isPortrait
        margin(Insets(left: style.edge, bottom: theme.spacing.small, right: isPortrait ? style.edge : 0))
        var share = 0.75
        switch row.control {
        case .time(let time):
            // The wheel keeps its own value, because setting it during a drag would stop the drag.
            if !(subviews.first is TimeWheel) {
                scene { presenter.makeTimeWheel(for: row, time: time).aligned(.fill, isPortrait ? .center : .start) }
            }
            share = isPortrait ? 0.5 : 0.6
        case .qrCode(let text, _):
            if subviews.first?.accessibilityLabel != text {
                scene { QRCodeView(text).id(row.id).accessibilityHidden() }
            }
        case .equaliser(let equalisation):
            let curve = subviews.first as? EqualiserCurveView ?? makeCurve(for: row)
            if !curve.isDragging { curve.equalisation = equalisation }
            scene { curve }
            share = isPortrait ? 1 : 1.6
        default: break
        }
        flexible(share)
    }

    private func makeCurve(for row: FormRow) -> EqualiserCurveView {
        let curve = EqualiserCurveView().id(row.id)
        curve.onDrag = { [presenter] in presenter.form.preview(.text($0.description), forRow: row.id) }
        curve.onCommit = { [presenter] in presenter.submit(.text($0.description), to: row) }
        return curve
    }
}
