import TactusCore
import TactusGraphics
import TactusLocalization
import TactusUI

/// A notice that the time is unknown, over a screen that has no status line. It ignores touches.
package final class UnknownTimeBadge: View {
    package override init() {
        super.init()
        let label = Label(font: .dynamic(size: 14), color: Theme.warning, lineLimit: 2, alignment: .center)
        label.id("time.unknown").bind { $0.text = tr("The time is not known yet") }
        let badge = View().background(Theme.background).padding(Insets(horizontal: 12, vertical: 2))
        isInteractive = false
        addSubview(badge.aligned(.center, .start).scene { label })
    }
}
