import TactusAccess
import TactusConfig
import TactusControl
import TactusCore

extension ControlRoutes {
    /// Adds `preset` and the `config` routes.
    package func addSettingsRoutes(store: SettingsStore) {
        register("config show") { _ in SettingsReply(store.settings) }
        register("config get") { SettingReply(try $0.parseSetting(), in: store.settings, revealingSecret: true) }
        register("config set") { request -> Void in
            try await store.set(request.parseSetting(), to: request.argument(1, expected: "a value") { $0 })
        }
        register("config unset") { request -> Void in try await store.set(request.parseSetting(), to: nil) }
        register("config reload") { _ -> Void in
            await store.reload()
            let errors = store.settings.errors.map(\.description)
            guard !errors.isEmpty else { return }
            throw TactusError.usage(
                Message(verbatim: (errors + ["The valid settings are in use."]).joined(separator: "\n")))
        }
        register("config sources") { _ -> SettingsSourcesReply in
            var reply = SettingsSourcesReply()
            reply.file = store.sources.file
            reply.stateDir = store.sources.stateDirectory
            reply.commandLine = store.sources.commandLine.mapValues(\.redacted)
            return reply
        }
        register("preset") { request -> Void in
            let preset = try request.argument(0, expected: "child or museum", VisitorPreset.init)
            try await preset.apply { try await store.set($0, to: $1) }
        }
    }
}

extension ControlRequest {
    fileprivate func parseSetting() throws -> SettingRow {
        try .named(argument(0, expected: "a setting's name") { $0 })
    }
}

extension SettingsReply {
    /// Makes a reply with every setting, in which secrets are hidden.
    package init(_ source: Settings) {
        self.init()
        settings = Settings.table.map { SettingReply($0, in: source) }
        problems = source.errors.map { error in
            var reply = SettingErrorReply()
            reply.file = error.file.description
            reply.line = error.line
            reply.message = error.underlyingError.description
            return reply
        }
    }
}

extension SettingReply {
    package init(_ row: SettingRow, in settings: Settings, revealingSecret: Bool = false) {
        self.init()
        let text = settings.text(of: row)
        name = row.name
        if row.isSecret { value = revealingSecret || text.isEmpty ? text : "(hidden)" } else { value = text.redacted }
        source = settings.origin(of: row).description
        self.default = row.defaultText
    }
}
