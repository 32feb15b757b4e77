import TactusCore
import TactusKiosk
import TactusUI

extension Kiosk {
    /// Shows `view` above all other views, and keeps the display on, until the returned subscription is cancelled.
    ///
    /// - Throws: If there is no display, or another diagnostic overlay is showing.
    func showOverlay(_ view: View) throws(TactusError) -> Subscription {
        let id = "diagnostic"
        if let displayError {
            throw TactusError(
                "there is no display: \(displayError)", code: .unavailable, advice: "See 'tactus doctor'.")
        }
        guard !window.describeViews().contains(where: { $0.id == id }) else {
            throw TactusError("another test or calibration is on the screen. Wait for it to end.")
        }
        screen.wake()
        let wakeSubscription = screen.changes.observe { [screen] in if $0 != .on { screen.wake() } }
        let backdrop = View().theme(.dark).layoutDirection(.leftToRight).background(.black).id(id).gesture(
            TapGestureRecognizer())
        window.cancelAllTouches()
        backdrop.addSubview(view)
        window.addOverlay(backdrop)
        return Subscription {
            wakeSubscription.cancel()
            backdrop.removeFromSuperview()
        }
    }
}
