import TactusCore

/// An action that an access policy grants or denies to the owner, a visitor or a network guest.
package enum Permission: String, CaseIterable, Sendable {
    /// The permissions that the owner can grant to visitors. Their raw values appear in settings.
    package static let grantable: [Permission] = [
        .pause, .skip, .seek, .changeVolume, .mute, .shuffle, .repeat, .setSleepTimer, .browse, .search, .editQueue,
        .useStationDirectory, .usePodcasts, .useServers,
    ]

    /// Read the playback status and resume playback. Every caller has this permission.
    case listen
    /// Pause and stop.
    case pause
    case skip, seek, mute, shuffle, `repeat`
    case changeVolume = "volume"
    case setSleepTimer = "sleep"
    /// See the library, and choose from it.
    case browse
    case search
    /// Add, move and remove queue entries.
    case editQueue = "queue"
    /// See and play the content of the providers that reach beyond the device. No default grants these.
    case useStationDirectory = "radio_directory"
    case usePodcasts = "podcasts"
    case useServers = "servers"

    case clearQueue
    /// Change playlists, favourites, the history and bookmarks.
    case editPlaylists
    case scan
    case changeSettings
}

extension ValueFormat<Set<Permission>> {
    static var permissions: Self {
        let words = Permission.grantable.map(\.rawValue)
        return Self(
            expected: translatable("none, all, or some of \(words.joined(separator: ", "))"),
            choices: ["none", "all"] + words,
            parse: { input in
                let names = input.lowercased().split { $0 == "," || $0 == ";" || $0.isWhitespace }
                if names == ["none"] { return [] }
                if names == ["all"] { return Set(Permission.grantable) }
                let permissions = names.compactMap { word in Permission.grantable.first { $0.rawValue == word } }
                return permissions.count == names.count && !permissions.isEmpty ? Set(permissions) : nil
            },
            text: { permissions in
                permissions.isEmpty
                    ? "none" : Permission.grantable.filter(permissions.contains).map(\.rawValue).joined(separator: ", ")
            })
    }
}
