import TactusControl
import TactusCore
import TactusViewModels

/// The body of `POST form` with the action `open`.
struct FormSessionReply: Reply {
    let session: String
}

extension RequestHandler {
    /// Handles `POST form`.
    func editForm() async throws -> any Encodable {
        try session.require(.changeSettings)
        let action = try request.parseText("action")
        if action == "open" { return try await openForm() }
        let sessionID = try request.parseText("session")
        let formSession = try formSessions.findSession(sessionID, of: client)
        func findForm() throws -> any Form { try formSession.findForm(pageID: request.parseCount("page")) }
        switch action {
        case "close": formSessions.remove(sessionID)
        case "back": formSession.closeForms(above: try request.parseCount("depth"))
        case "cancel": try findForm().dismissModal()
        case "dismiss": try findForm().dismissFailure()
        case "submit":
            let value = try await parseFormValue(in: findForm())
            try await formSession.submit(value, toRow: request.parseText("row"), of: findForm())
        case "preview":
            let value = try await parseFormValue(in: findForm())
            try findForm().preview(value, forRow: request.parseText("row"))
        default: throw request.makeUnknownValueError("action")
        }
        return EmptyReply()
    }

    private func openForm() async throws -> FormSessionReply {
        let root: any Form
        switch try request.parseText("form") {
        case "settings": root = dependencies.host.makeSettingsForm()
        case "card": root = dependencies.host.makeTagForm(for: try await findItem())
        default: throw request.makeUnknownValueError("form")
        }
        let formSession = FormSession(root: root, language: request.language)
        try await formSession.enter(at: request.parseOptionalText("path")?.split(separator: "/").map(String.init) ?? [])
        return FormSessionReply(session: formSessions.add(formSession, for: client))
    }

    /// Parses `value` as the type that the control of the request's `row` takes.
    private func parseFormValue(in form: any Form) async throws -> FormValue {
        let id = try request.parseText("row")
        let rows = (form.state.modal?.rows ?? []) + form.content.rows
        guard request.has("value"), let row = rows.first(where: { $0.id == id }), !row.isScreenOnly else {
            return .none
        }
        switch row.control {
        case .toggle: return .bool(try request.parseFlag("value"))
        case .slider, .stepper: return .number(Int(try request.parseNumber("value")))
        case .time: return .time(try request.parseText("value", expected: "a time") { TimeOfDay(parsing: $0) })
        case .weekdays:
            let days = try request.parseText("value", expected: "weekdays, separated by spaces") { text in
                let days = text.split(separator: " ").map { Weekday(rawValue: String($0)) }
                return days.contains(nil) ? nil : days.compactMap { $0 }
            }
            return .weekdays(Set(days))
        case .text(let editor) where editor.kind.isSecret: return .text(try request.parseText("value"))
        case .text, .picker, .segments: return .text(try await resolveURL(request.parseText("value")))
        case .equaliser, .option, .link, .action, .info, .progress, .qrCode:
            return .text(try request.parseText("value"))
        }
    }
}
