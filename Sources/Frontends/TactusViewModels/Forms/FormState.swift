import TactusCore
import TactusLocalization
import TactusMedia

/// The transient state of a form, and the signals that its renderer observes.
@MainActor package final class FormState {
    /// Emitted when the form's content or any property of this object may have changed.
    package let changes = Signal<Void>()
    package let requests = Signal<FormRequest>()
    package var modal: FormModal? {
        didSet {
            modalRevision += 1
            changes.emit()
        }
    }
    /// The number of assignments to `modal`, by which a renderer distinguishes one modal from the next.
    package private(set) var modalRevision = 0
    /// The last error. It stays until it is dismissed, or until a later submission succeeds.
    package var failure: FormFailure? { didSet { if failure != oldValue { changes.emit() } } }
    /// The ids of the rows whose handlers are running.
    package var busyRowIDs: Set<String> { Set(runningRowIDs) }

    /// The language of a renderer that has its own, such as a phone's browser. Nil means the screen's.
    package var language: Language?

    /// One element for each running handler.
    var runningRowIDs: [String] = [] { didSet { changes.emit() } }

    package init() {}

    /// Evaluates `makeText` in `language`. Handlers must run outside it, since their effects can rebuild the screen.
    package func localize<Result>(_ makeText: () -> Result) -> Result {
        guard let language else { return makeText() }
        return language.withCurrent(in: makeText)
    }
}

/// A request from a form to its renderer.
package enum FormRequest {
    case open(any Form)
    /// Closes the form, and those above it.
    case close
    /// Closes the forms above the form.
    case closeChildren
    /// Closes every form, and returns to the front screen.
    case closeAll
    /// Shows the library's page of a container.
    case showItem(LibraryItem)
    case notice(title: String, detail: String?)
}

/// A question that covers a form until it is answered or dismissed.
package enum FormModal {
    case dialog(FormDialog)
    /// The editor of a text row. It stays open while the row's handler throws.
    case prompt(FormRow)

    package var rows: [FormRow] {
        switch self {
        case .dialog(let dialog): dialog.buttons
        case .prompt(let row): [row]
        }
    }
}

/// A question with one button for each answer.
package struct FormDialog {
    package let title: String
    package let message: String?
    package let buttons: [FormRow]
    /// The title of the button that dismisses the dialog, or nil if one of `buttons` must be chosen.
    package let cancelTitle: String?
    let onCancel: @MainActor () -> Void

    package init(
        _ title: String, message: String? = nil, buttons: [FormRow], cancelTitle: String? = tr("Cancel"),
        onCancel: @escaping @MainActor () -> Void = {}
    ) {
        self.title = title
        self.message = message
        self.buttons = buttons
        self.cancelTitle = cancelTitle
        self.onCancel = onCancel
    }
}

/// An error that a form displays.
package struct FormFailure: Equatable {
    package let error: TactusError
    /// The id of the row whose handler threw, or nil for an error from loading.
    package let rowID: String?

    package init(_ error: any Error, rowID: String?) {
        self.error = TactusError(error)
        self.rowID = rowID
    }

    /// The localized cause and advice.
    package var text: String { error.screenText }
}
