import TactusPreviews
import TactusUI

extension ScreenFixture {
    /// The id, or else the type, of each control that the screen reader reaches and that has no label.
    package var unlabelledControls: [String] {
        window.settle()
        return AccessibilityTree(of: window).elements.filter {
            $0.isOperable && $0.accessibility.label?.isEmpty != false
        }
        .map { $0.view.id ?? String(describing: Swift.type(of: $0.view)) }
    }
}
