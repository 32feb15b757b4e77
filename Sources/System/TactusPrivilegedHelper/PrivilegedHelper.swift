import Glibc
import TactusCore
import TactusHost
import TactusMounts
import TactusNetwork
import TactusProvisioning

/// The server that runs as root and executes one `PrivilegedRequest`. It validates every argument as untrusted input.
package struct PrivilegedHelper {
    private static let lockFile: Path = "/run/tactus-admin.lock"

    private let machine: Machine
    private let setup: BoardSetup

    package init() { self.init(.local, setup: BoardSetup(.local)) }

    init(_ machine: Machine, setup: BoardSetup) {
        self.machine = machine
        self.setup = setup
    }

    /// Reads one request from `connection`, and writes the reply. The arguments may be secret, and are not logged.
    package func handleRequest(_ connection: FileDescriptor) throws {
        var reply: PrivilegedReply
        var kind = "a request"
        do {
            let request = try HelperProtocol.decode(
                request: HelperProtocol.read(from: connection, timeout: .seconds(60)))
            kind = Mirror(reflecting: request).children.first?.label ?? "\(request)"
            // systemd starts one instance for each connection, so a lock serialises them.
            let lock = try FileDescriptor(
                opening: machine.resolve(Self.lockFile), flags: O_WRONLY | O_CREAT, mode: 0o600)
            try systemCall("lock \(Self.lockFile)") { lockf(lock.raw, F_LOCK, 0) }
            reply = try withExtendedLifetime(lock) { try perform(request) }
        } catch {
            reply = PrivilegedReply(error: TactusError(error))
        }
        Log.info("\(kind): \(reply.error == nil ? "done" : "not done")")
        try connection.write(HelperProtocol.encodeLine(reply))
    }

    func perform(_ request: PrivilegedRequest) throws -> PrivilegedReply {
        switch request {
        case .addShare(let address, let user, let password):
            return PrivilegedReply(
                shareError: try addShare(address, user: user?.trimmed ?? "", password: password ?? ""))
        case .removeShare(let name): try Shares(machine).remove(named: name)
        case .applyProfile(let name): _ = try setup.apply(setup.changes(applying: [setup.packagedProfile(named: name)]))
        case .removeProfile(let name):
            _ = try setup.apply(setup.changes(removing: [setup.packagedProfile(named: name)]))
        case .protectRoot(let isEnabled): try RootProtection(machine).setEnabled(isEnabled)
        case .setName(let name): try machine.setName(DeviceName(name))
        case .setTimeZone(let zone): try machine.setTimeZone(zone)
        case .setTime(let seconds): try machine.setTime(seconds: seconds)
        case .setCountry(let code): try WiFiCountry(machine).set(code)
        case .saveToDrive(let drive, let name, let contents):
            return PrivilegedReply(text: try DriveWriter(drive, on: machine).save(contents, as: name))
        case .setAirPlay(let configuration?):
            try configuration.write(on: machine)
            try ReceiverService.airplay.start(on: machine)
        case .setAirPlay(nil): try ReceiverService.airplay.stop(on: machine)
        case .setBluetooth(true): try ReceiverService.bluetooth.start(on: machine)
        case .setBluetooth(false): try ReceiverService.bluetooth.stop(on: machine)
        case .keepPairings: try machine.makePersistentChange(in: []) {}
        case .readJournal: return PrivilegedReply(text: try Journal.readLastLines(2000, on: machine))
        case .restart: try Power.restart(machine)
        }
        return PrivilegedReply()
    }

    /// - Parameter user: The SMB account, or an empty string for none.
    private func addShare(_ addressText: String, user: String, password: String) throws -> ShareError? {
        let address = try ShareAddress(parsing: addressText)
        guard address.kind == .smb || user.isEmpty else { throw TactusError.usage("an NFS share takes no user") }
        let login = user.isEmpty ? nil : try Shares.Login(user: user, password: Array(password.utf8))
        let shares = Shares(machine)
        return try shares.add(shares.makeShare(at: address), login: login)
    }
}
