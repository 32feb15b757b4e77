import TactusConfig
import TactusCore

/// An allowlist filter for bug reports, which passes only numbers, Tactus's fixed strings and hardware names.
///
/// Any address, path, title or line that a person typed may hold a secret, so all other text is replaced.
package struct SafeReport {
    private static let placeholder = "(left out)"

    /// The key paths of the status strings that are not redacted.
    private static let statusTexts: Set = [
        "source", "state", "repeat", "audio.device", "audio.format", "audio.problem", "audio.bit_perfect_reason",
        "display.device", "display.screen", "display.problem", "processes.name",
    ]
    private static let hardwareChecks: Set = [
        "backlight", "calibration", "console", "display", "display holder", "fonts", "mixer", "network", "panel size",
        "permissions", "power", "read-only root", "sound", "sound formats", "temperature", "touch",
    ]
    private static let hardwareTopics = ["display: ", "no display: ", "input: ", "sound: ", "backlight: ", "Tactus "]
    /// The prefixes of log lines that continue with a path or an address. Only the prefix is kept.
    private static let safePrefixes = [
        "skipped", "trying", "lost the station", "started without", "the place and queue are not being saved",
        "the settings are not being saved", "the calibration is not being saved", "visitors have nothing to browse",
        "cannot scan", "the catalogue", "rebuilding the catalogue", "cannot open the catalogue", "low voltage",
        "changes are not being saved", "cannot restore", "a restore was interrupted", "left out of the backup",
    ]
    private static let hardwareSettings = [
        Settings.keys.displayDevice.name, Settings.keys.audioDevice.name, Settings.keys.volumeMixer.name,
    ]

    /// Whether all `hardwareSettings` are plain device names. If not, messages that may quote them are redacted.
    private let hasPlainHardwareNames: Bool

    /// - Parameter settings: The output of `tactus config show --json`.
    package init(settings: JSON) {
        hasPlainHardwareNames =
            settings["settings"].array?.allSatisfy { row in
                !Self.hardwareSettings.contains(row["name"].string ?? "") || Self.isPlainName(row["value"].string ?? "")
            } ?? false
    }

    /// Filters the output of `tactus config show --json`.
    package func settings(_ shown: JSON) -> JSON {
        let rows = (shown["settings"].array ?? []).map { row -> JSON in
            let known = try? SettingRow.named(row["name"].string ?? "")
            let isSafe =
                row["value"] == row["default"] || known?.takesFreeText == false
                || hasPlainHardwareNames && Self.hardwareSettings.contains(known?.name ?? "")
            return [
                "name": known?.name, "value": isSafe ? row["value"] : Self.placeholder.json, "source": row["source"],
            ]
        }
        let problems = (shown["problems"].array ?? []).map { ["file": $0["file"], "line": $0["line"]] as JSON }
        return ["settings": rows, "problems": problems]
    }

    /// Filters the output of `tactus doctor --json`.
    package func diagnosis(_ doctor: JSON) -> JSON {
        let checks = (doctor["checks"].array ?? []).map { check -> JSON in
            guard hasPlainHardwareNames, Self.hardwareChecks.contains(check["name"].string ?? "") else {
                return ["name": check["name"], "status": check["status"], "detail": Self.placeholder, "fix": JSON.null]
            }
            return check
        }
        return ["checks": checks]
    }

    /// Filters the output of `tactus status` or `tactus top`, of which `value` is the member at `keyPath`.
    package func status(_ value: JSON, at keyPath: String = "") -> JSON {
        switch value {
        case .null, .bool, .number: value
        case .string:
            Self.statusTexts.contains(keyPath) && (hasPlainHardwareNames || !keyPath.contains("."))
                ? value : Self.placeholder.json
        case .array(let values): .array(values.map { status($0, at: keyPath) })
        case .object(let members):
            .object(
                Dictionary(
                    uniqueKeysWithValues: members.map {
                        ($0, status($1, at: keyPath.isEmpty ? $0 : "\(keyPath).\($0)"))
                    }))
        }
    }

    /// Filters a line of the log or the journal, which may start with its level.
    package func message(_ line: String) -> String {
        let level = ["error: ", "warning: ", "debug: "].first(where: line.hasPrefix) ?? ""
        let text = line.dropFirst(level.count)
        if hasPlainHardwareNames, Self.hardwareTopics.contains(where: text.hasPrefix) { return line }
        return level + (Self.safePrefixes.first(where: text.hasPrefix).map { $0 + " " } ?? "") + Self.placeholder
    }

    private static func isPlainName(_ text: String) -> Bool {
        !text.contains("//")
            && text.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || " _-.,:=/".contains($0)) }
    }
}
