import TactusKiosk

private let paper = Color(hex: 0x16151A)

final class Guide: View {
    private let list = ListView(grid: Grid(rowHeight: 100, padding: Insets(all: 16))) { ExhibitRow() }
    private let pages: PageStack
    private let idle: TimeoutController

    init(_ exhibits: [Exhibit], scheduler: any Scheduler) {
        pages = PageStack(list.background(paper))
        idle = TimeoutController(timeout: .seconds(60), scheduler: scheduler)
        super.init()
        scene { pages }

        list.count = exhibits.count
        list.update = { [unowned pages] row, index in
            row.show(exhibits[index])
            row.action = { pages.push(ExhibitPage(exhibits[index]) { [unowned pages] in pages.pop() }) }
        }
        idle.handler = { [unowned self] in
            pages.popToFirst()
            list.scroll(toItem: 0)
        }
        idle.observe([self])
        idle.resume()
    }
}

private final class ExhibitRow: Button {
    private let picture = ImageView(shape: .squircle(radius: 12)).size(width: 84, height: 84)
    private let title = Label(font: Font(size: 24, weight: .medium)).id("title")

    init() {
        super.init {}
        picture.scaling = .fill
        highlight.shape = .squircle(radius: 16)
        scene { Stack(.horizontal, spacing: 20) { [picture, title.flexible()] }.padding(Insets(all: 8)) }
    }

    func show(_ exhibit: Exhibit) {
        picture.image = exhibit.picture
        title.text = exhibit.title
    }
}

private final class ExhibitPage: Stack {
    init(_ exhibit: Exhibit, goBack: @escaping () -> Void) {
        super.init(.horizontal, spacing: 24, alignment: .fill)
        let picture = ImageView(exhibit.picture, shape: .squircle(radius: 12))
        picture.scaling = .fit
        let swipe = PanGestureRecognizer(axis: .horizontal) { phase, pan in
            if phase == .ended, pan.translation.x > 40 { goBack() }
        }
        let text = Stack(.vertical, spacing: 16, alignment: .fill) {
            Label(exhibit.title, font: Font(size: 32, weight: .bold), lineLimit: 2)
            for paragraph in exhibit.paragraphs { Label(paragraph, font: Font(size: 20), lineLimit: .max) }
        }
        background(paper).padding(Insets(all: 24)).scene {
            Stack(.vertical, alignment: .fill) {
                Stack(.horizontal, distribution: .start) {
                    IconButton(Icon(.stroke(.lines((15, 5), (8, 12), (15, 19)))), action: goBack).id("back")
                }
                picture.gesture(swipe).flexible()
            }
            .flexible(5)
            ScrollView(holding: text).flexible(4)
        }
    }
}
