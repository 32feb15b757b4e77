import TactusCore
import TactusPreviews
import TactusUI
import TactusWidgets

extension BenchScene {
    /// The scene that toggles a switch, drags a slider and a time wheel, and types on the keyboard.
    static let widgets = BenchScene(name: "widgets") { timer, fixture in
        let slider = ValueSlider("Brightness", value: 0, in: 0...100).id("slider")
        slider.format = { "\(Int(rounding: $0))%" }
        let field = TextField("Name")
        fixture.window.root = Stack(.vertical, alignment: .fill) {
            ListRow("Lamp", accessory: Switch("Lamp")).id("switch")
            ListRow("Brightness", accessory: slider)
            TimeWheel("Start time", hour: 6, minute: 30).id("time")
            field
        }.background(Theme.background)
        timer.settle()

        for _ in 0..<6 {
            timeTap(on: "switch", timer, fixture)
            timer.frames(12)
        }
        timeDrag(timer, fixture, through: (0...80).map { fixture.point(in: "slider", across: Double($0) / 100) })
        let wheelCenter = fixture.point(in: "time.minute")
        timeDrag(timer, fixture, through: (0...80).map { wheelCenter - Point(x: 0, y: 3 * Double($0)) })
        field.beginEditing()
        timer.settle(after: 1)
        for letter in "thequickbrownfoxjumpsoverthelazydog" { timeTap(on: "key.\(letter)", timer, fixture) }
    }

    /// The scene that uses a tab bar, a segmented control, a stepper and a picker, beside an activity indicator.
    static let choices = BenchScene(name: "choices") { timer, fixture in
        let rooms = (0..<60).map { Choice("\($0)", "Room \($0)") }
        fixture.window.root = Stack(.vertical, alignment: .fill) {
            TabBar("Pages", tabs: ["Lights", "Heating"])
            ListRow("Fan", accessory: SegmentedControl("Fan", choices: ["Off", "Low"]).id("fan"))
            Stack(.horizontal) { [Stepper("Delay", value: 5, in: 0...60).id("delay"), ActivityIndicator("Loading")] }
            Picker("Room", choices: rooms, selectedIndex: 0).id("room").flexible()
        }.background(Theme.background)
        timer.settle()

        for _ in 0..<3 {
            for id in ["tab.Heating", "fan.Low", "delay.up", "room.1", "tab.Lights", "fan.Off", "room.0"] {
                timeTap(on: id, timer, fixture)
                timer.frames(12)
                timer.settle(after: 1)
            }
        }
        let listCenter = fixture.point(in: "room")
        timeDrag(timer, fixture, through: (0...80).map { listCenter - Point(x: 0, y: 6 * Double($0)) })
    }

    /// The scene that opens and closes a dialog, a sheet and a popover over now playing.
    static let panels = BenchScene(name: "panels") { timer, fixture in
        timer.prepare { await fixture.showNowPlaying() }
        fixture.player.send(.pause)
        for round in 0..<5 {
            // Each round has a new title, so that its text is not cached.
            let title = "Evening \(round)"
            let actions = [Action("run", "Run now"), Action("delete", "Delete", isDestructive: true)]
            let panels = [
                Dialog(title: title, message: "Its lights keep their current brightness.", actions: actions),
                Sheet(title: title, actions: actions + [Action("rename", "Rename")]),
                Popover(title: title, content: ValueSlider("Blinds", value: 0.3)),
            ]
            for panel in panels {
                for change in [{ panel.show(in: fixture.window) }, panel.dismiss] {
                    timer.settle(after: 1)
                    timer.frame(after: change)
                    timer.frames(15)
                }
            }
        }
    }

    /// Times the frame that shows a press of the view with `id`, and the one that shows its release.
    private static func timeTap(on id: String, _ timer: FrameTimer, _ fixture: ScreenFixture) {
        let point = fixture.point(in: id)
        timer.frame { fixture.touch(.down, at: point) }
        timer.frame { fixture.touch(.up, at: point) }
    }

    /// Times one frame for each point of a drag along `path`.
    private static func timeDrag(_ timer: FrameTimer, _ fixture: ScreenFixture, through path: [Point]) {
        for (index, point) in path.enumerated() {
            timer.frame { fixture.touch(index == 0 ? .down : index == path.count - 1 ? .up : .move, at: point) }
        }
        timer.settle(after: 1)
    }
}
