import Glibc
import TactusConfig
import TactusCore
import TactusHost
import TactusNetwork
import TactusText

/// The implementation of `tactus-boot-file.service`, which applies the boot partition's `tactus.txt` as root.
///
/// Each value is cleared once it has been applied, so the file retains no password, never overrides a later change, and
/// cannot cause a second restart.
package struct BootFileApplier {

    private static let directory: Path = "/boot/firmware"
    /// The accepted file names, since Notepad and TextEdit may append an extension. `tactus-boot-file.service` has the
    /// same list.
    private static let fileNames: [Path] = ["tactus.txt", "tactus.txt.txt", "tactus.rtf", "tactus.txt.rtf"]
    /// The file that receives the error if a boot file cannot be parsed, and so cannot be annotated.
    private static let errorFileName: Path = "tactus-problems.txt"

    private let machine: Machine
    private let setup: BoardSetup
    private let wifi: any WiFiBackend

    package init(_ machine: Machine = .local, setup: BoardSetup = BoardSetup(.local), wifi: any WiFiBackend) {
        self.machine = machine
        self.setup = setup
        self.wifi = wifi
    }

    /// Applies every boot file, and returns whether a profile changed, which requires a restart.
    package func run() throws -> Bool {
        let directory = machine.resolve(Self.directory)
        try machine.requireWritable(directory)
        var needsRestart = false
        var errorReport = ""
        for name in Self.fileNames where Files.exists(directory / name) {
            var file: BootFile
            do { file = try BootFile(Files.read(directory / name, limit: 1 << 16)) } catch {
                errorReport += "\(name) was not used, because \(TactusError(error).message).\r\n"
                continue
            }
            needsRestart = consume(from: &file) || needsRestart
            if file.isChanged { try replace(directory / name, with: file.bytes) }
        }

        let report = directory / Self.errorFileName
        if errorReport.isEmpty {
            try? Files.remove(report)
        } else if (try? Files.read(report)) != Array(errorReport.utf8) {
            try Files.replace(report, with: Array(errorReport.utf8))
        }
        return needsRestart
    }

    /// Applies and clears every value of `file`, and returns whether a profile changed.
    private func consume(from file: inout BootFile) -> Bool {
        func consume(_ key: BootFile.Key, by action: (String) throws -> Void) {
            guard let value = file[key] else { return }
            let error = Result { try action(value) }.error.map { TactusError($0).message }
            file.clear(key, note: error.map { "Problem: \($0)" } ?? "Done: \(value)")
            Log.info("\(key.rawValue): \(error == nil ? "done" : "not done; see the note in the file")")
        }
        var needsRestart = false
        consume(.panel) { needsRestart = try apply($0, as: .panel) }
        consume(.dac) { needsRestart = try apply($0, as: .sound) || needsRestart }
        consume(.language, by: setLanguage)
        consume(.wifiCountry, by: WiFiCountry(machine).set)
        consumeNetwork(from: &file)
        return needsRestart
    }

    private func apply(_ name: String, as kind: BoardProfile.Kind) throws -> Bool {
        let profiles = try setup.profiles().filter { $0.kind == kind }
        guard let profile = profiles.first(where: { $0.name == name.lowercased() }) else {
            throw TactusError("'\(name)' is not one of: \(profiles.map(\.name).joined(separator: ", "))")
        }
        return try !setup.apply(setup.changes(applying: [profile])).isEmpty
    }

    /// Sets `ui.language` as the user `tactus`, who owns the state directory.
    private func setLanguage(_ input: String) throws {
        let row = Settings.keys.uiLanguage.row
        try machine.run(
            "runuser", "-u", "tactus", "--", "tactus", "config", "set", "--state-dir",
            SettingsSources.serviceStateDirectory,
            Path(row.name), Path(row.check(input)))
    }

    private func consumeNetwork(from file: inout BootFile) {
        guard let name = file[.wifiName] else {
            if file[.wifiPassword] != nil { file.setNote("Problem: this needs a wifi_name.", for: .wifiPassword) }
            return
        }
        guard !file.hasInvalidLines else {
            return file.setNote("Waiting until the line with a problem is corrected.", for: .wifiName)
        }
        guard let isHidden = Self.parseBoolean(file[.wifiHidden] ?? "no") else {
            return file.setNote("Problem: this takes yes or no.", for: .wifiHidden)
        }

        let note: String
        do {
            // With a read-only root, the network must be persisted before its password is cleared from the file.
            note = try machine.makePersistentChange(in: []) {
                try join(name, password: file[.wifiPassword], isHidden: isHidden)
            }
        } catch let error as WiFiError
            where [.wrongPassword, .invalidPassword, .authenticationFailed].contains(error)
        {
            note = "Problem with \(name): \(error.message). Type the name and the password again."
        } catch WiFiError.noNetworkManager {
            // The password is stored nowhere else, so it stays in the file for the next boot.
            return file.setNote("Problem: \(WiFiError.noNetworkManager.message).", for: .wifiName)
        } catch {
            note = "Problem with \(name): \(TactusError(error).message)."
        }
        file.clear(.wifiName, note: note)
        file.clear(.wifiPassword, note: nil)
        file.clear(.wifiHidden, note: nil)
    }

    /// Joins or saves the network `name`, and returns the note to write in the file.
    private func join(_ name: String, password: String?, isHidden: Bool) throws -> String {
        var network = WiFiNetwork(name: name, signal: 0, security: password == nil ? .open : .password)
        network.isHidden = isHidden
        var isKnown = false
        do {
            // A text editor may have changed the case or an apostrophe of the name.
            let networks = try scanNetworks()
            let similarNetworks = isHidden ? [] : networks.filter { $0.signal > 0 && $0.name.folded == name.folded }
            if let match = networks.first(where: { $0.name == name }) ?? similarNetworks.first {
                let security = password == nil ? match.security : .password
                network = WiFiNetwork(ssid: match.ssid, signal: match.signal, security: security)
                network.isHidden = isHidden || match.isHidden
                isKnown = match.isKnown
            }
            try wifi.join(network, password: password)
            return "Done: joined \(network.name)"
        } catch let error as WiFiError where ![.wrongPassword, .invalidPassword, .noNetworkManager].contains(error) {
            // A password that may be wrong must not replace a stored one.
            if error == .authenticationFailed, isKnown { throw error }
            try wifi.save(network, password: password)
            return "Stored \(name), but did not join it yet: \(error.message)."
        }
    }

    /// Scans for networks. Raspberry Pi Imager can set a country and leave the radio off; setting that country again
    /// enables it.
    private func scanNetworks() throws -> [WiFiNetwork] {
        do { return try wifi.listNetworks(rescan: true) } catch WiFiError.radioOff {
            guard let country = wifi.country, (try? WiFiCountry(machine).set(country)) != nil else {
                throw WiFiError.radioOff
            }
            return try wifi.listNetworks(rescan: true)
        }
    }

    private static func parseBoolean(_ word: String) -> Bool? {
        switch word.lowercased() {
        case "yes", "true", "on", "1": true
        case "no", "false", "off", "0": false
        default: nil
        }
    }

    /// Replaces the file at `path` with `bytes`, and zeroes the old blocks so that the password cannot be recovered.
    private func replace(_ path: Path, with bytes: [UInt8]) throws {
        let size = Int(clamping: try Files.info(path).size)
        let old = try FileDescriptor(opening: path, flags: O_WRONLY)
        try Files.replace(path, with: bytes)
        // On FAT, the directory entry refers to the old blocks until the rename is flushed.
        sync()
        try old.write([UInt8](repeating: 0, count: size))
        fsync(old.raw)
    }
}
