import TactusCore

/// The operations through which a renderer passes the user's input to a form.
extension Form {
    /// Validates `value`, and then opens the row's link, presents its confirmation or runs its handler.
    ///
    /// - Parameters:
    ///   - id: The id of a row of `state.modal`, or else of `content`.
    ///   - isRemote: Whether the input is from the web remote, to which screen-only rows are unavailable.
    /// - Throws: An error if the row is unavailable or rejects `value`. A handler's error is also in `state.failure`.
    package func submit(_ value: FormValue = .none, toRow id: String, isRemote: Bool = false) async throws {
        let modalRow = state.modal?.rows.first { $0.id == id }
        guard let row = modalRow ?? state.localize({ content }).rows.first(where: { $0.id == id }), row.isEnabled,
            !(isRemote && row.isScreenOnly)
        else {
            throw TactusError(
                "the form has no enabled row '\(id.prefix(80))'", code: .notFound,
                screenMessage: translatable("That option is no longer available"))
        }
        guard row.control.accepts(value) || value == .none && row.opensForm else {
            throw TactusError.usage("the value is not valid for row '\(id)'")
        }
        // A repeated tap must not run an action twice.
        if value == .none, state.busyRowIDs.contains(id) { return }
        if case .dialog = state.modal {
            if modalRow == nil { dismissModal() } else { state.modal = nil }
        }
        if value == .none, let makeDestination = row.makeDestination { return open(state.localize(makeDestination)) }
        guard let confirmation = row.confirmation else { return try await runHandler(of: row, with: value) }
        let button = FormRow.action("confirm", confirmation.buttonTitle) { try await row.handler(value) }
        let buttons = [row.isDestructive ? button.destructive() : button]
        present(FormDialog(confirmation.title, message: confirmation.message, buttons: buttons))
    }

    /// Passes an intermediate `value` of a drag to the row `id`. An invalid value is ignored.
    package func preview(_ value: FormValue, forRow id: String) {
        guard let row = content.rows.first(where: { $0.id == id }), row.isEnabled, row.control.accepts(value) else {
            return
        }
        row.previewHandler?(value)
    }

    /// Closes the dialog or the prompt without an answer.
    package func dismissModal() {
        guard let modal = state.modal else { return }
        state.modal = nil
        if case .dialog(let dialog) = modal { dialog.onCancel() }
    }

    package func dismissFailure() { state.failure = nil }

    private func runHandler(of row: FormRow, with value: FormValue) async throws {
        state.runningRowIDs.append(row.id)
        defer { if let index = state.runningRowIDs.firstIndex(of: row.id) { state.runningRowIDs.remove(at: index) } }
        let previousFailure = state.failure
        do { try await row.handler(value) } catch {
            if !(error is CancellationError) { state.failure = FormFailure(error, rowID: row.id) }
            throw error
        }
        if state.failure == previousFailure { state.failure = nil }
        if case .prompt(let promptRow) = state.modal, promptRow.id == row.id, value != .none { state.modal = nil }
    }
}
