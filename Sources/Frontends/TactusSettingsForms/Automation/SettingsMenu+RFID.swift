import TactusAutomation
import TactusCore
import TactusLocalization
import TactusMedia
import TactusViewModels

/// The forms that list, add and remove the bindings of RFID tags and hardware buttons.
extension SettingsMenu {
    /// Creates a form that binds the next tag to `item`, and then closes.
    package func makeTagForm(for item: LibraryItem) -> any Form {
        let library = dependencies.session.library
        return TagBindingForm(title: item.title, dependencies) { .music(try await library.requireReference(to: item)) }
    }

    func makeRFIDBindingsForm() -> any Form {
        let rfid = dependencies.rfid
        let library = dependencies.session.library
        return BasicForm(observing: [rfid.changes]) { form in
            let waitForTag: @MainActor (RFIDBinding.Target) -> Void = { target in
                form.open(TagBindingForm(title: target.title, dependencies, parent: form) { target })
            }
            let request = MediaPickerForm.Request(library: library, filter: .playable) {
                waitForTag(.music(try await library.requireReference(to: $0)))
            }
            let actions = FormChoices(RFIDAction.allCases.map { FormChoice($0.rawValue, $0.title) }, selectedID: nil)
            let addRows: [FormRow] = [
                .link("add", tr("Assign music")) { MediaPickerForm.makeRoot(translatable("Assign music"), request) },
                .picker("add.action", tr("Assign an action"), actions) { id in
                    if let action = RFIDAction(rawValue: id) { waitForTag(.action(action)) }
                },
            ]
            let bindingRows = rfid.bindings.enumerated().map { index, binding in
                FormRow.action("item.\(index)", binding.target.title, value: binding.id.description) {
                    form.confirmRemoval(of: binding.target.title, message: binding.id.description) {
                        try await rfid.unbind(binding.id)
                    }
                }
            }
            return FormContent(
                tr("Cards and buttons"),
                sections: [FormSection(rows: addRows.map { $0.icon(.add) }), FormSection(rows: bindingRows)])
        }
    }
}
