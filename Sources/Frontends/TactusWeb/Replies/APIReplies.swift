import TactusControl
import TactusCore
import TactusLocalization
import TactusPlayerAPI

/// The empty JSON body of a successful request that has no result.
struct EmptyReply: Reply {}

/// The body of `GET favourite`.
struct FavouriteStateReply: Reply {
    let on: Bool
}

/// The body of `PUT music`: the path at which the file was stored.
struct UploadReply: Reply {
    let path: String
}

/// The body of an upload's dry run: the number of bytes that an earlier request with the same `upload` id has sent.
struct UploadOffsetReply: Reply {
    let offset: Int64
}

/// The body of a request that may start playback.
struct PlaybackReply: Reply {
    /// True if the command `undo` would restore what the request has replaced, and otherwise absent.
    var undoable: Bool?
    /// The position in the current book that a seek has left.
    var previous: BookReply.Position?
}

/// The body of `GET player`: the values that the screen offers for two commands.
struct PlayerChoicesReply: Reply {
    var speeds = Command.speedChoices
    var sleepMinutes = Duration.sleepTimerMinutes
}

/// The id and the localized title of something that the client can ask for.
struct ActionTitleReply: Reply {
    let id: String
    let title: String

    init(id: String, title: Message) {
        self.id = id
        self.title = title.localized
    }
}

/// The body of `GET queue`. `count` is the length of the whole queue.
struct QueuePageReply: Reply {
    let count: Int
    let items: [QueueItemReply]
    /// What to show in place of an empty queue.
    let empty: EmptyStateReply
}

/// A queue entry in the body of `GET queue`.
struct QueueItemReply: Reply {
    let id: Int
    let title: String
    @Nullable var subtitle: String?
    /// The two lines as the screen shows them, in which a movement precedes its work.
    let name: String
    @Nullable var caption: String?
    @Nullable var duration: Double?
    @Nullable var cover: String?

    init(_ entry: QueueEntry) {
        id = entry.id
        title = entry.track.fullTitle
        name = entry.track.queueTitle
        subtitle = entry.track.artist
        caption = entry.track.queueSubtitle
        duration = entry.track.duration
        cover = entry.track.coverArt?.id
    }
}

/// The body of `GET settings`.
struct SettingGroupsReply: Reply {
    struct Group: Reply {
        let title: String
        let settings: [Setting]
    }

    struct Setting: Reply {
        let name: String
        let title: String
        /// The control that edits the setting: `toggle`, `choice`, `number` or `text`.
        let kind: String
        /// A sentence that describes the valid values.
        let takes: String
        /// The current value, or null for a secret.
        @Nullable var value: String? = nil
        @Nullable var warning: Warning? = nil
        let choices: [Choice]
    }

    /// The text that the page asks the user to confirm before it sets `value`, or any value if that is null.
    struct Warning: Reply {
        @Nullable var value: String? = nil
        let text: String
    }

    struct Choice: Reply {
        let value: String
        let label: String
    }

    let groups: [Group]
}
