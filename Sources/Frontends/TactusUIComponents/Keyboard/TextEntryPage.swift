import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusWidgets

/// A page that asks for one line of text, and closes once `submit` has succeeded.
package class TextEntryPage: KeyboardPage {
    /// Processes the entered text. If it throws, the error is shown and the page stays open.
    package typealias Submit = @MainActor (_ text: String) async throws -> Void

    /// The text that is shown while a slow submission is in progress.
    package var busyTitle: String?

    private let submit: Submit
    private let placeholder = PlaceholderView()
    private let makeInstructions: () -> PlaceholderView.Content
    private var isBusy = false

    package init(
        _ title: @autoclosure @escaping () -> String, text: @autoclosure @escaping () -> String,
        prompt: @autoclosure @escaping () -> String, doneTitle: @autoclosure @escaping () -> String = tr("Save"),
        keyboardType: KeyboardType,
        in navigator: Navigator, submit: @escaping Submit
    ) {
        self.submit = submit
        makeInstructions = { PlaceholderView.Content(icon: .pencil, title: title(), text: text()) }
        placeholder.content = makeInstructions()
        super.init(
            prompt: prompt(), doneTitle: doneTitle(), keyboardType: keyboardType, body: placeholder, in: navigator)
    }

    package override func didAppear() -> [Subscription] {
        textDidChange()
        return super.didAppear()
    }

    package override func textDidChange() { if !isBusy { placeholder.content = makeInstructions() } }

    // Secret text is not trimmed, because a password may start or end with spaces.
    package override func doneKeyWasPressed() { commit(isSecret ? text : text.trimmed) }

    /// Submits `enteredText`, unless a submission is already in progress.
    func commit(_ enteredText: String) {
        guard !isBusy else { return }
        isBusy = true
        if let busyTitle { placeholder.content = .makeBusy(title: busyTitle) }
        context.perform { [self, weak navigator] in
            defer { isBusy = false }
            do {
                try await submit(enteredText)
            } catch {
                placeholder.content = makeInstructions()
                guard busyTitle != nil, window != nil, !(error is CancellationError) else { throw error }
                // After a slow submission the user may miss the HUD, so the error stays on the page instead.
                let failure = FailureText(error)
                placeholder.content = PlaceholderView.Content(
                    icon: .warning, title: failure.title, text: failure.advice ?? "")
                return
            }
            placeholder.content = makeInstructions()
            navigator?.dismiss(self)
        }
    }
}
