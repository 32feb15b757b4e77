import TactusCore
import TactusLocalization
import TactusWidgets

extension Navigator {
    /// Presents a dialog that asks whether to run `action`. Its buttons are `sheet.` plus the action's id, and
    /// `sheet.cancel`.
    @discardableResult
    package func confirm(_ title: String, message: String? = nil, _ action: Action, cancelTitle: String = tr("Cancel"))
        -> Dialog
    {
        present(Dialog(title: title, message: message, actions: [action, Action("cancel", cancelTitle)], id: "sheet"))
    }
}

extension Sheet {
    /// Creates a sheet that asks whether to keep a change that is reverted after `timeout`.
    package static func makeKeepConfirmation(timeout: Duration, answer: @escaping (_ keeps: Bool) -> Void) -> Sheet {
        Sheet(
            title: tr("Keep this?"), subtitle: tr("It is undone in %s s", String(Int(rounding: timeout.seconds))),
            actions: [
                Action("confirm", tr("Keep it"), icon: .check) { answer(true) },
                Action("cancel", tr("Go back"), icon: .undo) { answer(false) },
            ])
    }
}
