import TactusCore
import TactusLocalization
import TactusProvisioning
import TactusSettingsForms
import TactusUI
import TactusUIComponents
import TactusWidgets

/// The first-run wizard: a sequence of settings pages. Each has a Next button, and every step is optional.
@MainActor package final class SetupGuide: PageFlow {
    package typealias Step = GuideProgress.Step

    /// Emits each new step, and nil when the guide is finished.
    package let stepChanges = Signal<Step?>()

    private let dependencies: SettingsDependencies
    private unowned let navigator: Navigator
    private var step: Step

    package init(at step: Step, dependencies: SettingsDependencies, in navigator: Navigator) {
        self.step = step
        self.dependencies = dependencies
        self.navigator = navigator
    }

    package func goBack() { if let previous = findStep(offset: -1) { move(to: previous, transition: .backward) } }

    package func makePage() -> Page {
        let form = SettingsMenu(dependencies).makeGuideForm(for: step) { [weak self, step] in
            if self?.step == step { self?.goForward() }
        }
        let page = FormPage(form, in: navigator).id("guide." + step.rawValue)
        let view = page.formView
        let isLast = findStep(offset: 1) == nil
        view.fallbackSubtitle = tr("Step %1$s of %2$s", String(stepIndex + 1), String(Step.allCases.count))
        view.bar.backButton.id = "guide.back"
        view.bar.backButton.isHidden = stepIndex == 0
        view.nextAction = Action("guide.next", isLast ? tr("Finish") : tr("Next"), icon: isLast ? .check : .arrowRight)
        {
            [weak self] in self?.goForward()
        }
        return page.gesture(dependencies.settings.makeCalibrationGesture(context: page.context))
    }

    private var stepIndex: Int { Step.allCases.firstIndex(of: step) ?? 0 }

    private func findStep(offset: Int) -> Step? {
        Step.allCases.indices.contains(stepIndex + offset) ? Step.allCases[stepIndex + offset] : nil
    }

    private func goForward() {
        if let next = findStep(offset: 1) { return move(to: next, transition: .forward) }
        dependencies.system.guide.saveGuideStep(nil)
        dependencies.system.guide.startMusic()
        stepChanges.emit(nil)
        navigator.close(.forward)
    }

    private func move(to newStep: Step, transition: Transition.Style) {
        step = newStep
        dependencies.system.guide.saveGuideStep(newStep)
        stepChanges.emit(newStep)
        navigator.setPages([makePage()], transition: transition)
    }
}
