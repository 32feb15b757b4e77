import TactusAccess
import TactusLocalization
import TactusViewModels

/// The form that lists the clients paired with the web remote, and pairs or revokes them.
extension SettingsMenu {
    func makePairedClientsForm() -> any Form {
        let clients = dependencies.pairedClients
        return BasicForm(observing: [clients.changes]) { form in
            let addRows = [
                makePairingLink("add", tr("Pair a phone"), role: .owner).help(tr("It can change everything")),
                makePairingLink("add.guest", tr("Pair a guest’s phone"), role: .guest).help(
                    tr("It can only play music")),
            ]
            let clientRows = clients.all.enumerated().map { index, client in
                FormRow.action("item.\(index)", client.name, value: client.role == .owner ? tr("Owner") : tr("Guest")) {
                    form.confirmRemoval(of: client.name) { try await clients.revoke(client.name) }
                }
            }
            return FormContent(tr("Phones"), sections: [FormSection(rows: addRows), FormSection(rows: clientRows)])
        }
    }

    func makePairingLink(_ id: String, _ title: String, role: PairedClient.Role) -> FormRow {
        .link(id, title) { PairingForm(role: role, dependencies) }.icon(.add)
    }
}
