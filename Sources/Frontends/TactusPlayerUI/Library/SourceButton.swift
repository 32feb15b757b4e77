import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusUI
import TactusUIComponents
import TactusWidgets

/// The button that filters the library by source. It is hidden without a music server, and is on while it filters.
@MainActor
final class SourceButton: GlyphButton {
    private let context: ScreenContext

    init(in navigator: Navigator) {
        context = navigator.context
        super.init(.server)
        id = "library.source"
        action = { [unowned self, unowned navigator] in navigator.present(makeSheet()) }
        context.library.statusChanges.observe(self) { $0.update() }
        context.changes.observe(self) { $0.update() }
        update()
    }

    override var accessibilityLabel: String? { tr("Source") }

    override func updateProperties() {
        super.updateProperties()
        size(width: style.bar)
    }

    private var choices: [SourceChoice] {
        SourceChoice.makeAll(for: context.session, settings: context.settings)
    }

    private func update() {
        let choices = choices
        isHidden = choices.isEmpty
        isOn = choices.first?.isSelected == false
    }

    private func makeSheet() -> Sheet {
        let choices = choices
        return Sheet(
            title: tr("Source"), choices: choices.enumerated().map { Choice("source.\($0)", $1.title) },
            selectedIndex: choices.firstIndex(where: \.isSelected)
        ) { [context] index in context.settingRequests.emit(choices[index].setting) }
    }
}
