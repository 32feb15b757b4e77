import TactusCore

/// A row of `card list`: an RFID tag or a key, and what it is bound to.
package struct CardReply: Reply {
    package var id = ""
    /// The title of the music, or null for an action.
    @Nullable package var title: String?
    @Nullable package var path: String?
    @Nullable package var action: String?

    package init() {}
}

/// A row of `alarm list`.
package struct AlarmReply: Reply {
    package var id = 0
    package var time = ""
    package var days = ""
    /// The title of the music, or null for the built-in tone.
    @Nullable package var music: String?
    package var volume = 0
    package var on = false

    package init() {}
}
