import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusMedia
import TactusUI
import TactusUIComponents
import TactusWidgets

extension PlaceholderView {
    /// Shows `state` below `icon`, with a button that takes its next step.
    func show(_ state: EmptyState, icon: Icon, context: ScreenContext) {
        content = Content(
            icon: icon, title: state.title.localized, text: state.text?.localized ?? "",
            buttonTitle: state.nextStep?.title.localized ?? "")
        button.action = { state.nextStep.map { context.take($0) } }
    }
}

extension ScreenContext {
    /// Opens the page at which the user can take `step`.
    func take(_ step: EmptyState.NextStep) {
        switch step {
        case .addMusic: routes.emit(.addMusic)
        case .addStation: routes.emit(.addStation)
        case .addPodcast: routes.emit(.addPodcast)
        case .browse:
            routes.emit(.page { BrowsePage(LibraryItem(.albums, titleMessage: translatable("Albums")), in: $0) })
        }
    }
}
