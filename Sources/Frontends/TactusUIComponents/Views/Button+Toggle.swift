import TactusUI

extension Button {
    /// Makes the screen reader describe the button as a toggle. `isOn` is evaluated each time that it is read.
    @discardableResult
    package func accessibilityToggle(isOn: @escaping () -> Bool) -> Self {
        accessibility {
            $0.role = .toggle
            $0.isOn = isOn()
        }
    }
}
