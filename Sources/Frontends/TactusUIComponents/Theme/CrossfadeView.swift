import TactusUI

/// A container that fades each new view in over the previous ones, and then removes those.
package final class CrossfadeView: View {
    package static let duration = Duration.milliseconds(500)
    /// The maximum number of subviews, which bounds the memory of full-screen images during rapid track changes.
    private static let maxSubviewCount = 3

    package override init() {}

    package func present(_ view: View, fading: Bool = true) {
        let isImmediate = !fading || subviews.isEmpty || window?.allowsMotion == false
        if subviews.count == Self.maxSubviewCount { subviews[1].removeFromSuperview() }
        addSubview(view)
        view.alpha = 0
        view.animate(\.alpha, to: 1, over: isImmediate ? .zero : Self.duration) { [weak self, weak view] in
            guard let self, view?.superview === self else { return }
            for covered in subviews.prefix(while: { $0 !== view }) { covered.removeFromSuperview() }
        }
    }
}
