import TactusCore
import TactusLibraryModels
import TactusLocalization
import TactusPlayerAPI
import TactusUI

extension PlayerControlling {
    /// Calls `handler` with the current status, and then with each change until the subscription is released.
    package func observeStatus(_ handler: @escaping (Status) -> Void) -> Subscription {
        handler(status)
        return statusChanges.observe(handler)
    }

    /// Whether the access policy allows any action of the queue page.
    package var allowsQueuePage: Bool {
        allows(.remove(0..<0)) || allows(.setShuffle(true)) || allows(.setRepeat(.all))
    }

    /// Whether the access policy allows changing the volume or muting.
    package var allowsVolumeControl: Bool { allows(.changeVolume(by: 1)) || allows(.setMuted(true)) }
}

extension Status {
    /// Whether the source has `capability` and there is a track to apply it to.
    package func supports(_ capability: NowPlaying.Capabilities) -> Bool {
        nowPlaying.capabilities.contains(capability) && (nowPlaying.track != nil || queueLength > 0)
    }

    /// The range of a volume slider, which is never empty.
    package var volumeRange: ClosedRange<Double> {
        Double(minimumVolume)...Double(max(minimumVolume + 1, maximumVolume))
    }

    /// The volume as a fraction of `maximumVolume`.
    var volumeLevel: Double { Double(volume) / Double(max(1, maximumVolume)) }
}

extension Button {
    /// Gives the button the role, label and state of the switch that mutes `player`.
    package func describeAsMuteToggle(of player: any PlayerControlling) {
        accessibilityLabel(tr("Mute")).accessibilityToggle { player.status.isMuted }
    }
}
