import TactusConfig
import TactusCore
import TactusLocalization
import TactusSettingsForms
import TactusUI
import TactusUIComponents
import TactusViewModels
import TactusWidgets

/// The editors of the rows whose control does not fit in the row: pickers, times, text and PINs.
extension FormPresenter {
    func showPicker(for row: FormRow, choices: FormChoices) {
        navigator.present(
            Sheet(title: row.title, choices: choices.widgetChoices, selectedIndex: choices.selectedIndex) {
                [weak self] in
                self?.submit(.text(choices.options[$0].id), to: row)
            })
    }

    func showTimeWheel(for row: FormRow, time: TimeOfDay) {
        let wheel = makeTimeWheel(for: row, time: time).flexible()
        let done = TextButton(tr("Done"), icon: .check).id("sheet.confirm")
        let sheet = Sheet(title: row.title, content: Stack(.horizontal) { [wheel, done] })
        done.action = { [weak sheet] in sheet?.dismiss() }
        navigator.present(sheet)
    }

    func makeTimeWheel(for row: FormRow, time: TimeOfDay) -> TimeWheel {
        let uses24HourClock = !context.settings.uiClock.isTwelveHour
        let wheel = TimeWheel(
            row.title, hour: time.hour, minute: time.minute, minuteInterval: row.minuteStep,
            uses24HourClock: uses24HourClock
        ) {
            [weak self] in self?.submit(.time(TimeOfDay(hour: $0, minute: $1)), to: row)
        }
        return wheel.id(row.id)
    }

    func showEditor(for row: FormRow, text: FormText) {
        guard text.kind != .pin else { return showPINEditor(for: row, hint: text.hint ?? "") }
        let prompt = text.kind == .password ? tr("Password") : row.title
        showEntryPage(row.title, hint: text.hint ?? "", prompt: prompt, doneTitle: tr("Done"), text: text) { [self] in
            try await submitText($0, to: row)
        }
    }

    /// Asks for a new PIN twice, and starts again if the two differ.
    private func showPINEditor(for row: FormRow, hint: String) {
        let text = FormText(kind: .pin)
        showEntryPage(tr("New PIN"), hint: hint, prompt: tr("New PIN"), doneTitle: tr("Next"), text: text) {
            [self] pin in
            try Settings.checkPIN(pin)
            showEntryPage(
                tr("Repeat the PIN"), hint: "", prompt: tr("Repeat the PIN"), doneTitle: tr("Done"), text: text
            ) {
                [self] repeatedPIN in
                guard repeatedPIN == pin else { return showPINEditor(for: row, hint: tr("The PINs do not match")) }
                try await submitText(pin, to: row)
            }
        }
    }

    private func submitText(_ text: String, to row: FormRow) async throws {
        // The editor displays the error, so the form must not display it again.
        defer { form.dismissFailure() }
        try await form.submit(.text(text), toRow: row.id)
    }

    private func showEntryPage(
        _ title: String, hint: String, prompt: String, doneTitle: String, text: FormText,
        submit: @escaping TextEntryPage.Submit
    ) {
        let keyboardType: KeyboardType =
            switch text.kind {
            case .plain, .name: .text
            case .url: .url
            case .password: .password
            case .number: .decimal
            case .pin: .number
            }
        let page = TextEntryPage(
            title, text: hint, prompt: prompt, doneTitle: doneTitle, keyboardType: keyboardType, in: navigator,
            submit: submit)
        page.isSecret = text.kind.isSecret
        page.field.capitalization = text.kind == .name ? .words : .none
        page.text = text.value
        page.busyTitle = tr("One moment…")
        // The page's texts cannot be translated again, so a change of language closes it.
        context.changes.observe(page) { [language = Language.current] page in
            if Language.current != language { page.navigator.dismiss(page) }
        }
        push(page)
        editor = page
    }
}

extension FormChoices {
    var widgetChoices: [Choice] { options.map { Choice($0.id, $0.title) } }
    var selectedIndex: Int? { options.firstIndex { $0.id == selectedID } }
}
