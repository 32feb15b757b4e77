import TactusCore
import TactusMedia
import TactusPlayerAPI

/// A named screen state, which `tactus preview` renders and the layout tests measure on every panel.
package struct Preview: Sendable {
    package typealias Setup = @MainActor @Sendable (ScreenFixture) async -> Void

    /// All previews. A new list of previews must be appended here.
    package static let all: [Preview] = nowPlaying + overlays + browsing + system + automation + sound

    package let name: String
    /// The closure that shows the screen in a fixture, and drives it to the previewed state.
    package let setUp: Setup

    package init(_ name: String, setUp: @escaping Setup) {
        self.name = name
        self.setUp = setUp
    }
}

extension Preview {
    package static let nowPlaying: [Preview] = [
        Preview("rest") { fixture in
            await fixture.showNowPlaying()
            await fixture.advance(4)
        },
        Preview("controls") { await $0.showNowPlaying() },
        Preview("scrubbing") { await scrub($0) },
        Preview("hud") { fixture in
            await fixture.showNowPlaying()
            fixture.player.send(.setVolume(62))
            await fixture.advance(0.5)
        },
        Preview("hit-areas") { fixture in
            await scrub(fixture)
            fixture.window.showsHitAreas = true
        },
        Preview("hint") { fixture in
            await fixture.showNowPlaying(hint: true)
            await fixture.advance(1)
        },
        Preview("undo") { fixture in
            await fixture.touch(.up, at: scrub(fixture))
            await fixture.advance(1.5)
        },
        Preview("badges") { fixture in
            fixture.player.status.isShuffled = true
            fixture.player.status.repeatMode = .all
            fixture.player.status.sleepTimeLeft = 1700
            fixture.player.status.isMuted = true
            await fixture.showNowPlaying()
            await fixture.advance(4)
        },
        Preview("signal-path") { fixture in
            fixture.player.status.processingSteps = [.resampling(from: 96000, to: 48000), .softwareVolume]
            fixture.player.status.format?.rate = 48000
            await fixture.showNowPlaying()
            if fixture["format"]?.isVisible == true { await fixture.tap("format") }
            await fixture.advance(0.5)
        },
        Preview("more") { fixture in
            await fixture.showNowPlaying()
            if fixture["more"]?.isVisible == true { await fixture.tap("more") }
            await fixture.advance(0.5)
        },
        Preview("audiobook") { fixture in
            var book = Track(path: "/books/tides.m4b", title: "A Short History of the Tides", duration: 36_000)
            book.artist = "Harbour Lights"
            book.book = Track.Key(volume: "books", relativePath: book.path.name)
            fixture.player.play(book, at: 13_512) { status in
                status.chapters = (0..<24).map { Chapter(title: "The Moon’s Pull", start: Double($0) * 1500) }
                status.sleepTimeLeft = 1700
            }
            await fixture.showNowPlaying()
        },
        Preview("radio") { fixture in
            fixture.player.play(Track(streamURL: "http://radio.example/live", title: "Night Kitchen Radio"), at: 754) {
                $0.isBuffering = true
            }
            await fixture.showNowPlaying()
        },
        Preview("dead-station") { fixture in
            fixture.player.play(fixture.provider.stations[1], at: 0) {
                $0.state = .stopped
                $0.encoding = nil
                $0.trackError = TactusError("the station sends no audio", code: .timedOut)
            }
            await fixture.showNowPlaying()
        },
        Preview("long-title") { fixture in
            let title = "Concerto for Two Violins, Strings and Continuo in D minor: II. Largo ma non tanto (Live)"
            let artist = "The North Quartet with the Meltwater Chamber Orchestra"
            fixture.player.play(Track(path: "/a.flac", title: title, artist: artist, album: "Meltwater", duration: 412))
            await fixture.showNowPlaying()
        },
        Preview("scripts") { fixture in
            fixture.player.play(
                Track(path: "/b.flac", title: "夜の図書館", artist: "Северный квартет", album: "ليل · לילה", duration: 198))
            await fixture.showNowPlaying()
        },
        Preview("no-sound") { fixture in
            fixture.player.status.state = .paused
            fixture.player.status.outputError = .unplugged(name: "USB DAC")
            await fixture.showNowPlaying()
        },
        Preview("notice") { fixture in
            await fixture.showNowPlaying()
            fixture.player.events.emit(
                .skipped(fixture.player.queue[1].track, reason: TactusError("the file is truncated")))
            await fixture.advance(0.5)
        },
        Preview("empty") { fixture in
            fixture.player.status = Status()
            await fixture.showNowPlaying()
            await fixture.advance(2)
        },
    ]

    /// Starts a touch on the scrubber without releasing it, and returns its position.
    @discardableResult
    @MainActor
    private static func scrub(_ fixture: ScreenFixture) async -> Point {
        await fixture.showNowPlaying()
        let touchPoint = fixture.point(in: "scrubber", across: 0.682)
        fixture.touch(.down, at: touchPoint)
        await fixture.advance(0.5)
        return touchPoint
    }
}

extension PreviewPlayer {
    /// Replaces the queue with `track` at `position` seconds. `adjust` can edit the status before it is published.
    package func play(_ track: Track, at position: Double = 84, adjust: (inout Status) -> Void = { _ in }) {
        queue = QueueEntries([QueueEntry(id: 0, track: track)])
        var newStatus = status
        newStatus.track = track
        newStatus.duration = track.duration
        newStatus.position = position
        newStatus.queueIndex = 0
        newStatus.queueLength = 1
        adjust(&newStatus)
        status = newStatus
    }
}
