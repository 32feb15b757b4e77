import TactusControl
import TactusCore
import TactusLocalization
import TactusViewModels

/// An event of `GET form`: the top form of a session, with its texts in the current language.
struct FormReply: Reply {
    struct Page: Reply {
        let id: Int
        /// The id of the row that opened the form.
        let origin: String?
        let title: String
        let subtitle: String?
        let sections: [Section]
        let primaryAction: FormRowReply?
        let placeholder: Placeholder?
        private(set) var dialog: Dialog?
        private(set) var prompt: FormRowReply?
        /// A number that changes with each new `dialog` or `prompt`, even if its text is the same.
        let modalRevision: Int
        let failure: String?
    }

    struct Section: Reply {
        let title: String?
        let footer: String?
        let rows: [FormRowReply]
    }

    struct Placeholder: Reply {
        let icon: String
        let title: String
        let text: String?
        let action: FormRowReply?
        let busy: Bool
    }

    struct Dialog: Reply {
        let title: String
        let text: String?
        let buttons: [FormRowReply]
        let cancelTitle: String?
    }

    /// The latest transient confirmation. A new one has a new `id`.
    struct Notice: Reply {
        let id: Int
        let title: String
        let detail: String?
    }

    /// A list of the library, which the client opens in place of the form.
    struct Link: Reply {
        let list: String
        let title: String
        let subtitle: String?
    }

    /// The number of open forms. It is 0, and `page` is absent, once the session has ended.
    let depth: Int
    let page: Page?
    let notice: Notice?
    var link: Link?
}

extension FormReply.Page {
    @MainActor
    init(_ form: any Form, id: Int, origin: String?) {
        let content = form.content
        let busyRowIDs = form.state.busyRowIDs
        func describe(_ row: FormRow) -> FormRowReply { FormRowReply(row, isBusy: busyRowIDs.contains(row.id)) }
        self.id = id
        self.origin = origin
        title = content.title
        subtitle = content.subtitle
        sections = content.sections.map {
            FormReply.Section(title: $0.title, footer: $0.footer, rows: $0.rows.map { describe($0) })
        }
        primaryAction = content.primaryAction.map { describe($0) }
        placeholder = content.placeholder.map {
            FormReply.Placeholder(
                icon: $0.icon.rawValue, title: $0.title, text: $0.text, action: $0.action.map { describe($0) },
                busy: $0.isBusy)
        }
        modalRevision = form.state.modalRevision
        failure = form.state.failure?.text
        switch form.state.modal {
        case .dialog(let modal):
            dialog = FormReply.Dialog(
                title: modal.title, text: modal.message, buttons: modal.buttons.map { describe($0) },
                cancelTitle: modal.cancelTitle)
        case .prompt(let row): prompt = describe(row)
        case nil: break
        }
    }
}
