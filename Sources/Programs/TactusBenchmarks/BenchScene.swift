import TactusConfig
import TactusCore
import TactusMedia
import TactusPreviews

/// A scenario of `tactus bench`. Its `play` closure sets up a screen, and times one kind of frame repeatedly.
@MainActor
struct BenchScene {
    private static let frameTime = FrameTimer.frameTime

    let name: String
    let play: @MainActor (FrameTimer, ScreenFixture) -> Void

    static let all: [BenchScene] = [
        BenchScene(name: "full") { timer, fixture in
            showNowPlaying(timer, fixture)
            for _ in 0..<200 { timer.frame { fixture.window.invalidate() } }
        },
        BenchScene(name: "scrub") { timer, fixture in
            showNowPlaying(timer, fixture)
            fixture.touch(.down, at: fixture.point(in: "scrubber", across: 0))
            timer.settle(after: 1)
            // Each step seeks by more than one second, so the time label changes in every frame.
            for step in 1...200 {
                let finger = fixture.point(in: "scrubber", across: Double(step) / 200)
                timer.frame { fixture.touch(.move, at: finger) }
            }
        },
        BenchScene(name: "fade") { timer, fixture in
            showNowPlaying(timer, fixture)
            for _ in 0..<12 {
                timer.settle(after: 3)
                timer.frames(18)
                timer.advance(1)
                timer.prepare { await fixture.tap("artwork") }
            }
        },
        BenchScene(name: "hud") { timer, fixture in
            showHUDs(timer, fixture) { show in
                show()
                timer.settle()
                timer.frames(11)
            }
        },
        BenchScene(name: "scroll") { timer, fixture in
            showLibrary(timer, fixture)
            // Scrolls one screen height per second, so rows and covers load continuously.
            let start = fixture.point(in: "list")
            let step = Double(fixture.window.panel.pixels.height) * frameTime
            fixture.touch(.down, at: start)
            drag(timer, fixture, from: start, by: step, steps: 4..<304)
        },
        BenchScene(name: "hud_first") { timer, fixture in showHUDs(timer, fixture) { timer.frame(after: $0) } },
        BenchScene(name: "track_change") { timer, fixture in
            showNowPlaying(timer, fixture)
            for index in 0..<20 {
                let (title, artist) = BenchNames.name(index)
                let track = Track(
                    path: Path("/\(index).flac"), title: title, artist: artist,
                    album: BenchNames.name(index + 50).title,
                    duration: Double(200 + index))
                // Times every frame from the track change until the new cover has loaded and faded in.
                timer.frame { fixture.player.play(track, at: 0) }
                for _ in 0..<120 where timer.isBusy || fixture.window.needsFrame || fixture.window.isAnimating {
                    timer.frames(1)
                }
                timer.settle(after: 1)
            }
        },
        BenchScene(name: "fling") { timer, fixture in
            showLibrary(timer, fixture)
            // Each fling starts at eight screen heights per second, and decelerates for 60 timed frames.
            let start = fixture.point(in: "list")
            let step = 8 * Double(fixture.window.panel.pixels.height) * frameTime
            for _ in 0..<5 {
                fixture.touch(.down, at: start)
                drag(timer, fixture, from: start, by: step, steps: 1..<4)
                fixture.touch(.up, at: start - Point(x: 0, y: 3 * step))
                timer.frames(60)
            }
        },
        BenchScene(name: "transition") { timer, fixture in
            fixture.provider.albumCount = 20_000
            timer.prepare { await fixture.showScreens() }
            // The library then reopens at the albums.
            timer.prepare { await fixture.navigate("library", "tab.albums", "mini") }
            fixture.player.send(.pause)
            timer.settle(after: 1)
            for round in 0..<6 {
                // Each round opens an album with a new name, so that its text is not cached.
                for id in ["library", "item.\(round % 3)", "back", "mini.volume", "popover.close", "mini"] {
                    let finger = fixture.point(in: id)
                    fixture.touch(.down, at: finger)
                    timer.settle(after: 0.1)
                    timer.frame { fixture.touch(.up, at: finger) }
                    timer.frames(15)
                    timer.settle(after: 1)
                }
                fixture.provider.nameGenerator = { BenchNames.name($0 + 1000 * (round + 1)) }
            }
        },
        meters("vu", .vu, isIdle: false), meters("spectrum", .spectrum, isIdle: false),
        meters("vu_idle", .vu, isIdle: true), meters("spectrum_idle", .spectrum, isIdle: true), widgets, choices,
        panels,
    ]

    /// Returns the scene of the meter `style`. Each timed frame advances the clock by one meter update, 33 ms.
    private static func meters(_ name: String, _ style: MeterStyle, isIdle: Bool) -> BenchScene {
        BenchScene(name: name) { timer, fixture in
            timer.prepare { await fixture.showMeters(style, isIdle: isIdle) }
            timer.settle(after: 5)
            for _ in 0..<120 { timer.frame { fixture.clock.advance(by: .milliseconds(33)) } }
        }
    }

    private static func showNowPlaying(_ timer: FrameTimer, _ fixture: ScreenFixture) {
        timer.prepare { await fixture.showNowPlaying() }
        timer.settle()
    }

    private static func showLibrary(_ timer: FrameTimer, _ fixture: ScreenFixture) {
        fixture.provider.albumCount = 20_000
        timer.prepare { await fixture.showScreens() }
        timer.prepare { await fixture.navigate("library", "tab.albums") }
        timer.settle(after: 1)
    }

    /// Moves a finger up by `distance` pixels in each frame.
    private static func drag(
        _ timer: FrameTimer, _ fixture: ScreenFixture, from start: Point, by distance: Double, steps: Range<Int>
    ) {
        for step in steps {
            timer.frame {
                timer.advance(frameTime)
                fixture.touch(.move, at: start - Point(x: 0, y: distance * Double(step)))
            }
        }
    }

    /// Shows the volume HUD 20 times. `entrance` must call its argument, which triggers the HUD's first frame.
    private static func showHUDs(_ timer: FrameTimer, _ fixture: ScreenFixture, entrance: (() -> Void) -> Void) {
        showNowPlaying(timer, fixture)
        fixture.player.send(.pause)
        for volume in 50..<70 {
            timer.settle(after: 2)
            entrance {
                fixture.player.send(.setVolume(volume))
                timer.advance(frameTime)
            }
        }
    }
}
