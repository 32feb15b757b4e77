import TactusAudioEngine
import TactusCore
import TactusMedia

extension Doctor {
    private static let selectDeviceAdvice =
        "'tactus devices' lists the cards, and 'tactus config set audio.device NAME' chooses one."

    /// The checks of the output device, its formats and its mixer.
    var soundChecks: [Check] {
        guard !inventory.cards.isEmpty else { return [missingCard] }
        let setting = settings.audioDevice
        // `auto` may resolve to a previously used card, which only the kiosk's status reports.
        let deviceName = setting == "auto" ? status?.audio.device ?? setting : setting
        let choice = OutputSpec(Path(deviceName))
        let card: ALSACard?
        do { card = try choice.card(among: inventory.cards) } catch {
            return [.fail("sound", "\(error)", fix: Self.selectDeviceAdvice)]
        }
        return [output(choice, named: deviceName, on: card)] + (card.map { [formats(of: $0), mixer(of: $0)] } ?? [])
    }

    private func output(_ choice: OutputSpec, named name: String, on card: ALSACard?) -> Check {
        if let error = status?.audio.problem { return .fail("sound", error, fix: Self.selectDeviceAdvice) }
        if let card {
            return card.isConnected
                ? .ok("sound", card.summary)
                : .fail("sound", card.summary, fix: "Switch the television on. " + Self.selectDeviceAdvice)
        }
        return choice == .alsa(name)
            ? .ok("sound", "ALSA's \(name)")
            : .warn("sound", "sound goes to \(name), not to a card", fix: Self.selectDeviceAdvice)
    }

    private var missingCard: Check {
        // `/dev/snd` can be listed without access to its nodes, which distinguishes no card from no permission.
        let names = ((try? Files.list("/dev/snd")) ?? []).filter { $0.description.hasPrefix("controlC") }
        guard let control = names.first.map({ "/dev/snd" / $0 }), !(kiosk?.account ?? .current).can(.read, control)
        else {
            return .fail(
                "sound", "there is no sound card",
                fix: "Plug in the DAC. A HAT needs its overlay in config.txt: see 'tactus setup --help'.")
        }
        guard account.can(.readAndWrite, control) else {
            return .fail(
                "sound", "there is a sound card, but \(account.name) may not open it", fix: "Do as 'permissions' says.")
        }
        return .warn(
            "sound", "there is a sound card, but you may not open it to check it", fix: "Run 'sudo tactus doctor'.")
    }

    /// Checks the formats of `card`. Probing them opens the card, so it happens only while no kiosk runs.
    private func formats(of card: ALSACard) -> Check {
        let name = "sound formats"
        let stream: Path = "/proc/asound/card\(card.number)/pcm\(card.device)p/sub0"
        func field(_ key: String, in file: Path) -> String? {
            Files.text(stream / file)?.split(separator: "\n").first { $0.hasPrefix(key) }?.split(separator: ":").last?
                .trimmed
        }
        if card.isInUse {
            // `owner_pid` is a thread id, which may belong to any thread of the process.
            let owner = field("owner_pid", in: "status").flatMap { Int32($0) }
            guard let kiosk, owner.map({ Processes().isThread($0, of: kiosk.process) }) ?? true else {
                let holder = owner.flatMap(Processes().readEntry)?.description ?? "another program"
                return .fail(
                    name, "\(card.name) is busy: \(holder) is using it",
                    fix: "Stop that program. Tactus needs the card to itself.")
            }
            let parts = ["format", "rate", "channels"].map {
                field($0, in: "hw_params")?.split(separator: " ").first ?? "?"
            }
            return .ok(name, "the kiosk has it open as \(parts[0]), \(parts[1]) Hz, \(parts[2]) channels")
        }
        guard isKioskStopped else {
            return .ok(name, "the card is free; its formats are listed only while no kiosk runs")
        }
        do {
            let formats = try card.formats()
            func formatList(_ value: (AudioFormat) -> Int) -> String {
                Set(formats.map(value)).sorted().map { String($0) }.joined(separator: ", ")
            }
            return .ok(
                name, "\(formatList(\.sample.bits)) bits; \(formatList(\.rate)) Hz; \(formatList(\.channels)) channels")
        } catch {
            return .fail(name, error.description, fix: "Plug it in again, and see what 'sudo dmesg' says of it.")
        }
    }

    private func mixer(of card: ALSACard) -> Check {
        if status?.muted == true || status?.volume == 0 {
            return .warn("mixer", "the player is muted or at volume 0", fix: "Run 'tactus volume 30'.")
        }
        let mixer = inventory.readings.mixers[card.id]
        guard let mixer, let main = mixer.controls.first else {
            return .ok("mixer", "the card has no volume control, so volume is done in software")
        }
        guard !mixer.isSilent else {
            return .warn(
                "mixer", "\(main) is muted or turned right down",
                fix: "Run: amixer -c \(card.id) set '\(main)' 70% unmute")
        }
        return .ok("mixer", mixer.controls.joined(separator: ", "))
    }
}
