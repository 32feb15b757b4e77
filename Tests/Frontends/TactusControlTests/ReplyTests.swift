import TactusControl
import TactusCore
import Testing

@Suite struct ReplyTests {
    @Test func absentAndNonFiniteValuesAreEncodedAsNull() {
        var track = TrackReply()
        track.albumArtist = "Tern\u{9b}"
        track.duration = .infinity
        #expect(
            track.jsonText
                == #"{"album":null,"album_artist":"Tern\u009b","artist":null,"disc":null,"duration":null,"path":"","title":"","track":null}"#
        )
    }

    /// After an upgrade the command line may meet a kiosk that has not been restarted.
    @Test func aStatusFromBeforeThereWereSourcesIsRead() throws {
        var members = try #require(JSON(parsing: StatusReply().jsonText.utf8).object)
        members["source"] = nil
        members["volume_max"] = .number(70)
        #expect(StatusReply.read(jsonText: JSON.object(members).jsonText.utf8)?.volumeMax == 70)
    }
}
