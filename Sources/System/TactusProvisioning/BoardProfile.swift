import TactusConfig
import TactusCore
import TactusText

/// The boot configuration and settings for one panel, sound board or boot option, from a file in `Board/profiles`.
package struct BoardProfile: Equatable, Sendable {
    /// The category of a profile. A device has at most one profile of each kind.
    package enum Kind: String, CaseIterable, Sendable { case panel, sound, boot }

    struct Assignment: Equatable {
        let key: String
        let value: String
    }

    package let name: String
    package let kind: Kind
    package let title: String
    /// The text to show after the profile is applied.
    package let note: String?
    package let isTriedOnHardware: Bool
    /// The GPIO pins that the hardware uses exclusively.
    let pins: Set<String>
    /// The lines for `config.txt`.
    private(set) var firmwareLines: [String] = []
    /// The arguments for `cmdline.txt`.
    private(set) var kernelArguments: [String] = []
    /// The assignments for `tactus.conf`.
    private(set) var settings: [Assignment] = []

    package init(contentsOf file: Path) throws {
        var metadata: [String: String] = [:]
        var section = ""
        for (index, text) in TextDecoder.standard.decodeFile(try Files.read(file, limit: 1 << 16)).lines.enumerated() {
            switch (INIFile.parseLine(text), section) {
            case (.blank, _): break
            case (.section(let name), _) where ["profile", "config.txt", "cmdline.txt", "settings"].contains(name):
                section = name
            case (.assignment(let key, let value), "profile"): metadata[key] = value.trimmed
            case (.assignment(let key, let value), "settings"):
                settings.append(Assignment(key: key, value: value.trimmed))
            case (.assignment, "config.txt"): firmwareLines.append(text.trimmed)
            case (.assignment, "cmdline.txt"), (.word, "cmdline.txt"):
                kernelArguments += text.split(whereSeparator: \.isWhitespace).map(String.init)
            default:
                throw TactusError.usage(
                    "\(file):\(index + 1): expected KEY=VALUE under [profile], [config.txt], [cmdline.txt] or [settings]."
                )
            }
        }
        guard let kind = metadata["kind"].flatMap(Kind.init), let title = metadata["title"] else {
            throw TactusError.usage("\(file): [profile] needs a title, and a kind that is panel, sound or boot.")
        }
        name = file.stem.description.printable
        self.kind = kind
        self.title = title
        note = metadata["note"]
        isTriedOnHardware = metadata["tried_on_hardware"] == "yes"
        pins = Set((metadata["pins"] ?? "").split(separator: ",").map(\.trimmed))
        for setting in settings {
            do { _ = try SettingRow.named(setting.key).check(setting.value) } catch {
                throw TactusError.usage("\(file): \(error)")
            }
        }
    }
}
