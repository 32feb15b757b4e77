import TactusSettingsForms
import TactusUI
import TactusUIComponents
import TactusWidgets

extension Navigator {
    /// Whether the settings or the setup guide are on the stack, so that the user counts as the owner.
    package var hasOwnerPages: Bool { flow != nil || settingsPage != nil }
    package var isAskingForPIN: Bool { pages.last is PINPage }

    /// The first page of the settings, if they are open.
    var settingsPage: FormPage? { pages.lazy.compactMap { $0 as? FormPage }.first { $0.isSettingsRoot } }

    /// Opens the settings if the session has `.changeSettings`, or else `PINPage` if the policy has a PIN.
    /// - Parameter opensDateTime: Whether the date and time form is pushed above the settings.
    package func showSettings(_ dependencies: SettingsDependencies, opensDateTime: Bool) {
        let menu = SettingsMenu(dependencies)
        let open = { [unowned self] (pagesBelow: [Page]) in
            let root = FormPage(menu.makeRootForm(), isSettingsRoot: true, in: self)
            var newPages = pagesBelow + [root]
            if opensDateTime {
                newPages.append(FormPage(menu.makeDateTimeForm(), in: self))
            } else if sizeClass.hasRoomForSidebar {
                root.presenter.openedRowID = "settings.sound"
                newPages.append(FormPage(menu.makeSoundForm(), in: self))
            }
            setPages(newPages, transition: .forward)
        }
        if context.allows(.changeSettings) {
            open(pages)
        } else if let pin = context.session.policy.pin {
            let unlock = { [unowned self] in open(pages.dropLast()) }
            push(PINPage(pin: pin, lockout: dependencies.pinLockout, in: self, unlock: unlock))
        }
    }

    /// Removes the pages below the settings. Call it when a policy change has made them stale.
    package func removePagesBelowSettings() { if let settingsPage { removePages(before: settingsPage) } }
}

extension SettingsControlling {
    /// Creates a 3 s long press that starts touch calibration, for when miscalibrated input cannot hit any button.
    package func makeCalibrationGesture(context: ScreenContext) -> GestureRecognizer {
        LongPressGestureRecognizer(duration: .seconds(3)) { _ in
            context.perform { try await self.perform(.calibrate) }
        }
    }
}
