import Glibc
import TactusCore
import TactusDBus

/// The NetworkManager operations on one D-Bus connection. Every call blocks.
struct NetworkManagerSession {
    private typealias Names = NetworkManagerNames

    private static let scanTimeout = Duration.seconds(15)
    /// The timeout for joining a network. NetworkManager itself allows 25 s for association and 45 s for DHCP.
    private static let joinTimeout = Duration.seconds(90)
    /// `NM_SETTINGS_UPDATE2_FLAG_TO_DISK`.
    private static let saveToDiskFlag = 1

    private let bus: BlockingDBusConnection

    init() throws { bus = try BlockingDBusConnection(service: Names.manager) }

    func readDevice() throws -> WiFiDevice {
        let reply = try bus.call("/org/freedesktop", DBusObjectManager.interfaceName, "GetManagedObjects")
        return try WiFiDevice(objects: reply.first ?? .absent)
    }

    /// Returns the device after a new scan, or with its last results if this user may not request one.
    func scan() throws -> WiFiDevice {
        let device = try waitUntilAvailable()
        guard (try? bus.call(device.object, Names.wireless, "RequestScan", .dictionary([:]))) != nil else {
            return device
        }
        return try pollDevice { $0.lastScan != device.lastScan }
    }

    func listProfiles() throws -> [WiFiProfile] {
        let objects = try bus.call(Names.settingsObject, Names.settings, "ListConnections").first?.items ?? []
        // Another user's private profile cannot be read, and is skipped.
        return objects.compactMap { object in
            let settings = try? bus.call(object.text, Names.profile, "GetSettings").first
            return WiFiProfile(object: object.text, settings: settings ?? .absent)
        }
    }

    func listProfiles(of network: WiFiNetwork) throws -> [WiFiProfile] {
        try listProfiles().filter { $0.network.ssid == network.ssid }
    }

    func delete(_ profiles: [WiFiProfile]) throws {
        for profile in profiles { try bus.call(profile.object, Names.profile, "Delete") }
    }

    /// Saves a profile for `network`. Existing profiles are replaced only if `password` is given.
    func save(_ network: WiFiNetwork, password: String?) throws {
        let oldProfiles = try listProfiles(of: network)
        guard password != nil || oldProfiles.isEmpty else { return }
        let settings = try WiFiProfile.settings(for: network, password: password, at: nil)
        try bus.call(Names.settingsObject, Names.settings, "AddConnection", settings)
        try deleteReplaced(oldProfiles)
    }

    /// Starts an activation, and does not wait for its result.
    func activate(_ profile: WiFiProfile, on device: WiFiDevice) throws {
        try bus.call(
            Names.managerObject, Names.manager, "ActivateConnection", .object(profile.object), .object(device.object),
            .object("/"))
    }

    func join(_ network: WiFiNetwork, password: String?) throws {
        var device = try waitUntilAvailable()
        func findAccessPoints() -> [WiFiDevice.AccessPoint] { device.accessPoints.filter { $0.ssid == network.ssid } }
        if !network.isHidden, findAccessPoints().isEmpty { device = try scan() }
        guard network.isHidden || !findAccessPoints().isEmpty else { throw WiFiError.notFound }
        let oldProfiles = try listProfiles(of: network)
        try bus.subscribe(to: "StateChanged", of: device.object, Names.device)
        if password == nil, let saved = oldProfiles.first(where: { $0.network.security == network.security }) {
            if device.state == .activated, device.profile == saved.object { return }
            try activate(saved, on: device)
            return try waitUntilJoined(network, with: saved.object)
        }
        // A volatile profile is never written to disk. The old profiles are kept until the new one has worked.
        let accessPoint = findAccessPoints().first { $0.security == network.security }
        let reply = try bus.call(
            Names.managerObject, Names.manager, "AddAndActivateConnection2",
            WiFiProfile.settings(for: network, password: password, at: accessPoint), .object(device.object),
            .object("/"), .dictionary(["persist": .string("volatile")]))
        let profile = reply.first?.text ?? ""
        do {
            try waitUntilJoined(network, with: profile)
            try bus.call(
                profile, Names.profile, "Update2", .sections([:]), .number(Self.saveToDiskFlag), .dictionary([:]))
        } catch {
            _ = try? bus.call(profile, Names.profile, "Delete")
            throw error
        }
        try deleteReplaced(oldProfiles)
    }

    /// Syncs the new profile to disk before deleting `oldProfiles`, so that a power cut cannot lose both.
    private func deleteReplaced(_ oldProfiles: [WiFiProfile]) throws {
        sync()
        try delete(oldProfiles)
    }

    private func waitUntilJoined(_ network: WiFiNetwork, with profile: String) throws {
        let start = Duration.uptime
        var progress = JoinProgress()
        do {
            while let change = try bus.waitFor(signal: "StateChanged", before: start + Self.joinTimeout),
                change.count == 3
            {
                guard try progress.update(DeviceState(change[0].number), reason: change[2].number) else { continue }
                guard try readDevice().profile == profile else {
                    throw WiFiError.other(translatable("another network was joined meanwhile"))
                }
                return
            }
            throw progress.timeoutError
        } catch let error as WiFiError {
            throw (try? readDevice())?.refineError(error, joining: network, startUptime: start) ?? error
        }
    }

    /// Waits for a radio that has just been enabled, which takes a few seconds.
    private func waitUntilAvailable() throws -> WiFiDevice { try pollDevice { $0.state != .unavailable } }

    /// Returns the device once `isReady` holds, or after `scanTimeout`.
    private func pollDevice(until isReady: (WiFiDevice) -> Bool) throws -> WiFiDevice {
        let deadline = Duration.uptime + Self.scanTimeout
        while true {
            let device = try readDevice()
            if isReady(device) || .uptime > deadline { return device }
            usleep(500_000)
        }
    }
}
