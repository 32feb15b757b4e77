import TactusConfig
import TactusCore
import TactusHost

/// The board profiles of a machine, and the file changes that apply or remove them. Every call blocks.
package struct BoardSetup {
    private static let bootDirectories: [Path] = ["/boot/firmware", "/boot"]

    private let machine: Machine
    private let profileDirectory: Path

    package init(_ machine: Machine, profileDirectory: Path = "/usr/share/tactus/profiles") {
        self.machine = machine
        self.profileDirectory = profileDirectory
    }

    package func profiles() throws -> [BoardProfile] {
        guard let names = try? Files.list(profileDirectory) else {
            throw TactusError(
                "there are no profiles in \(profileDirectory)", advice: "Install the package, as Scripts/install does.")
        }
        let profiles = try names.filter { $0.fileExtension == "conf" }.map {
            try BoardProfile(contentsOf: profileDirectory / $0)
        }
        return BoardProfile.Kind.allCases.flatMap { kind in profiles.filter { $0.kind == kind } }
    }

    /// Returns the packaged profile `name`, or reads the file at `name` if it contains a slash.
    package func profile(named name: Path) throws -> BoardProfile {
        if name.bytes.contains(UInt8(ascii: "/")) { return try BoardProfile(contentsOf: name) }
        return try packagedProfile(named: name.description)
    }

    package func packagedProfile(named name: String) throws -> BoardProfile {
        let all = try profiles()
        if let profile = all.first(where: { $0.name == name }) { return profile }
        let suggestion = name.nearest(among: all.map(\.name)).map { "Did you mean '\($0)'? " } ?? ""
        throw TactusError(
            "there is no profile '\(name)'", code: .usage, advice: suggestion + "'tactus setup list' names them all.")
    }

    package func isApplied(_ profile: BoardProfile) -> Bool { readAppliedName(of: profile.kind) == profile.name }

    /// Returns the edits that apply `profiles`, each in place of the current profile of its kind.
    /// - Throws: A usage error if two profiles have the same kind or use the same GPIO pin.
    package func changes(applying profiles: [BoardProfile]) throws -> [FileChange] {
        for (kind, group) in Dictionary(grouping: profiles, by: \.kind) where group.count > 1 {
            throw TactusError.usage("\(group[0].name) and \(group[1].name) are both \(kind) profiles. Choose one.")
        }
        let retainedProfiles = BoardProfile.Kind.allCases.filter { !profiles.map(\.kind).contains($0) }.compactMap(
            findAppliedProfile)
        for profile in profiles {
            for other in profiles + retainedProfiles where other.kind != profile.kind {
                guard let pin = profile.pins.intersection(other.pins).min() else { continue }
                throw TactusError.usage(
                    "\(profile.name) and \(other.name) both need GPIO \(pin), so only one can be fitted.")
            }
        }
        return try changes(
            profiles.map { ProfileChange(kind: $0.kind, old: findAppliedProfile(of: $0.kind), new: $0) })
    }

    package func changes(removing profiles: [BoardProfile]) throws -> [FileChange] {
        try changes(profiles.filter(isApplied).map { ProfileChange(kind: $0.kind, old: $0, new: nil) })
    }

    /// Applies `changes`, and returns the backup files. Nothing is written unless every directory is writable.
    package func apply(_ changes: [FileChange]) throws -> [Path] {
        try machine.makePersistentChange(in: changes.map(\.file.parent)) { try changes.map { try $0.apply() } }
    }

    private var settingsFile: Path { machine.resolve(SettingsSources.systemFile) }

    private func findAppliedProfile(of kind: BoardProfile.Kind) -> BoardProfile? {
        readAppliedName(of: kind).flatMap { try? profile(named: Path($0)) }
    }

    private func readAppliedName(of kind: BoardProfile.Kind) -> String? {
        (try? Files.read(settingsFile)).flatMap { TextLines($0).profileName(of: kind) }
    }

    /// Returns the edits for `profileChanges`. The settings file records the applied profiles and is written last, so a
    /// second run completes a change that a power cut interrupted.
    private func changes(_ profileChanges: [ProfileChange]) throws -> [FileChange] {
        let settings = try FileChange(settingsFile) { text in
            for change in profileChanges { try change.edit(settings: &text) }
        }
        guard let boot = Self.bootDirectories.map(machine.resolve).first(where: { Files.exists($0 / "config.txt") })
        else {
            guard
                profileChanges.compactMap(\.new).allSatisfy({ $0.firmwareLines.isEmpty && $0.kernelArguments.isEmpty })
            else {
                throw TactusError(
                    "there is no config.txt in \(machine.resolve(Self.bootDirectories[0])), so this is not Raspberry Pi OS",
                    advice: "On another board, name the panel with 'tactus config set display.panel NAME'.")
            }
            return [settings].filter(\.isNeeded)
        }
        return [
            try FileChange(boot / "config.txt") { text in
                for change in profileChanges { try change.edit(firmware: &text) }
            },
            try FileChange(boot / "cmdline.txt") { text in
                for change in profileChanges { change.edit(kernelCommandLine: &text) }
            },
            settings,
        ].filter(\.isNeeded)
    }
}
