import TactusUI
import Testing

@MainActor
@Suite struct ObservationTests {
    @MainActor final class Model {
        @Observed var text = "one"
        @Observed var level = 0.25
        @Observed var names = ["a", "b"]
    }

    /// A view that reads the model only while it draws.
    final class Gauge: View {
        let model: Model
        private(set) var drawCount = 0

        init(_ model: Model) { self.model = model }

        override func draw(on canvas: Canvas) {
            drawCount += 1
            canvas.fill(Rect(x: 0, y: 0, width: 100 * model.level, height: 10), with: .white)
        }
    }

    let fixture = WindowFixture()
    let model = Model()

    @Test func aChangeRepaintsOnlyTheViewThatReadIt() {
        let gauge = fixture.add(Gauge(model), 0, 0, 100, 10)
        let label = fixture.add(Label { [model] in model.text }, 400, 200, 200, 40)
        fixture.window.render()
        model.text = "two"
        #expect(fixture.window.needsFrame)
        let damage = fixture.window.render()
        #expect(label.text == "two" && gauge.drawCount == 1)
        #expect(!damage.isEmpty && damage.allSatisfy { $0.x >= 395 && $0.maxX <= 600 && $0.y >= 200 && $0.maxY <= 240 })

        for level in [0.5, 1] {
            model.level = level
            #expect(fixture.window.render().map(\.maxX).max() == Int(100 * level))
        }
    }

    @Test func anEqualValueRequestsNoFrame() {
        fixture.add(Label { [model] in model.text }, 0, 0, 200, 40)
        fixture.window.render()
        model.text = "one"
        #expect(!fixture.window.needsFrame)
    }

    @Test func severalChangesCauseOneUpdate() {
        let updates = Record<String>()
        fixture.add(View(), 0, 0, 10, 10).bind { [model] _ in updates.add(model.text) }
        model.text = "two"
        model.text = "three"
        fixture.window.render()
        #expect(updates.values == ["one", "three"])
    }

    @Test func aViewOutsideTheWindowCatchesUpWhenItReturns() {
        let label = fixture.add(Label { [model] in model.text }, 0, 0, 200, 40)
        label.removeFromSuperview()
        fixture.window.render()
        model.text = "two"
        #expect(!fixture.window.needsFrame)
        fixture.root.addSubview(label)
        #expect(label.text == "two")
    }

    @Test func aPropertyDoesNotRetainItsReaders() {
        weak var weakLabel: Label?
        do {
            let label = Label { [model] in model.text }
            weakLabel = label
        }
        model.text = "two"
        #expect(weakLabel == nil)
    }

    @Test func aListFollowsTheStateThatItsCellsRead() {
        let list = fixture.add(ListView { Label() }, 0, 0, 400, 400)
        list.bind { [model] in $0.count = model.names.count }
        list.update = { [model] label, index in label.id("row.\(index)").text = model.names[index] + model.text }
        #expect(fixture["row.1"]?.text == "bone")
        model.text = "!"
        #expect(fixture["row.1"]?.text == "b!")
        model.names = ["c"]
        #expect(fixture["row.0"]?.text == "c!" && fixture["row.1"] == nil)
    }

    @Test func aBindingThatChangesItsOwnStateDoesNotHangAFrame() {
        fixture.add(View(), 0, 0, 10, 10).bind { [model] _ in model.level += 1 }
        fixture.window.render()
        #expect(model.level < 20)
    }

    @Test func aChangeOfLanguageRunsBindingsAgain() {
        let label = fixture.add(Label(), 0, 0, 200, 40).bind {
            $0.text = $0.window?.language == "de" ? "Hallo" : "Hello"
        }
        fixture.window.language = "de"
        fixture.window.render()
        #expect(label.text == "Hallo")
    }
}
