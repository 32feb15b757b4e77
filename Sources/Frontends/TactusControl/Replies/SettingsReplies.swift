import TactusCore

/// The result of `config show`.
package struct SettingsReply: Reply {
    package var settings: [SettingReply] = []
    package var problems: [SettingErrorReply] = []

    package init() {}
}

/// A setting, with the source of its value.
package struct SettingReply: Reply {
    package var name = ""
    package var value = ""
    package var source = ""
    package var `default` = ""

    package init() {}
}

/// An invalid line in a configuration file.
package struct SettingErrorReply: Reply {
    package var file = ""
    @Nullable package var line: Int?
    package var message = ""

    package init() {}
}

/// The result of `config sources`. Its paths keep their exact bytes.
package struct SettingsSourcesReply: Reply {
    package var file: Path = ""
    package var stateDir: Path = ""
    package var commandLine: [String: String] = [:]

    package init() {}
}
