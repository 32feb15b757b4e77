import TactusUI

/// A scrolling list from which the user selects one option. The selected row is filled with the accent colour.
public final class Picker: View {
    /// The spoken name.
    public var label: String
    /// The options, in order.
    public var choices: [Choice] { didSet { updateOptions() } }
    /// The index of the selected option, or nil. Setting it scrolls to the option, and does not call ``onChange``.
    public var selectedIndex: Int? {
        get { currentIndex }
        set {
            if newValue != currentIndex { list.scrollToSelection() }
            currentIndex = newValue
        }
    }
    /// Called with the index of each option that the user taps, even if it is already selected.
    public var onChange: (Int) -> Void

    let list = OptionList()
    private var currentIndex: Int? { didSet { updateOptions() } }

    /// Creates a picker. `label` is spoken and not drawn.
    public init(
        _ label: String, choices: [Choice], selectedIndex: Int? = nil, onChange: @escaping (Int) -> Void = { _ in }
    ) {
        self.label = label
        self.choices = choices
        self.onChange = onChange
        currentIndex = selectedIndex
        super.init()
        list.onSelect = { [unowned self] index in
            currentIndex = index
            self.onChange(index)
        }
        addSubview(list)
        updateOptions()
    }

    public override var id: String? { didSet { list.idPrefix = id } }
    public override var accessibilityLabel: String? { label }

    public override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = .list
    }

    private func updateOptions() {
        list.options = choices.enumerated().map { index, choice in
            OptionRow.Content(choice: choice, isSelected: index == currentIndex, isExclusive: true)
        }
    }
}
