import TactusUI

/// A modal panel with a list of actions, a picker, or any other view. On a portrait screen it is at the bottom.
public final class Sheet: ModalPanel {
    private static let idPrefix = "sheet"

    /// Creates a sheet that shows `content`.
    public init(title: String, subtitle: String? = nil, content: View) {
        super.init(id: Self.idPrefix, title: title, subtitle: subtitle, content: content)
    }

    /// Creates a sheet with a row for each of `actions`. Choosing one dismisses the sheet and runs its handler.
    public convenience init(title: String, subtitle: String? = nil, actions: [Action]) {
        let list = OptionList()
        self.init(title: title, subtitle: subtitle, content: list)
        list.idPrefix = Self.idPrefix
        list.options = actions.map {
            OptionRow.Content(
                choice: Choice($0.id, $0.title, icon: $0.icon), isSelected: $0.isOn, isDestructive: $0.isDestructive)
        }
        list.onSelect = { [weak self] index in
            self?.dismiss()
            actions[index].handler()
        }
    }

    /// Creates a sheet with a ``Picker``. Tapping an option dismisses the sheet and calls `onSelect` with its index.
    public convenience init(
        title: String, subtitle: String? = nil, choices: [Choice], selectedIndex: Int?,
        onSelect: @escaping (Int) -> Void
    ) {
        let picker = Picker(title, choices: choices, selectedIndex: selectedIndex)
        self.init(title: title, subtitle: subtitle, content: picker)
        picker.list.idPrefix = Self.idPrefix
        picker.onChange = { [weak self] index in
            self?.dismiss()
            onSelect(index)
        }
    }
}
