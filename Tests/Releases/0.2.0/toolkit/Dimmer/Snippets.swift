import TactusKiosk

func runSnippet1() throws {
    let list = ListView(grid: Grid(rowHeight: 64)) { Label() }
    list.count = 200_000
    list.update = { label, index in label.text = "Row \(index)" }
}

func runSnippet2() throws {
    
    let kiosk = try Kiosk()
    kiosk.window.root = Stack(.vertical, spacing: 20) {
        Label("Hello", font: Font(size: 40, weight: .bold))
        Button(action: { print("pressed") }, content: { Label("Press", alignment: .center) })
    }
    try kiosk.run()
}

func runSnippet3() throws {
    let clock = ManualClock()
    let panel = Panel(pixels: PixelSize(width: 800, height: 480), millimetres: Size(width: 154, height: 86))
    let window = Window(panel: panel, scheduler: clock)
    window.root = Dimmer(window: window)
    
    window.handle(TouchEvent(.down, at: Point(x: 600, y: 280)))
    clock.advance(by: .seconds(1))
    let views = window.describeViews()  // Frames, touch areas, opacity, values and text.
    let png = window.snapshot(hitAreas: true).png()
}
